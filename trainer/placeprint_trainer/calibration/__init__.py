"""Stage 5: what strangers gather from each place, found by running the engine."""
