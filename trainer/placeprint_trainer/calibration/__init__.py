"""Stage 5: running the engine to measure how much each place resembles the others."""
