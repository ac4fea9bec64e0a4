"""Stage 1: the folder of photos, and what can be used of it."""
