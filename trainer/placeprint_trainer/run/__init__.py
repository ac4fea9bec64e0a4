"""Stage 6: the run folder, and cutting it to a model's size."""
