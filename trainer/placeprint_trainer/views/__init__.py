"""Stage 2: synthetic views of each photo, and their keypoints."""
