"""Stage 5: what is enough to name a place, found by running the engine."""
