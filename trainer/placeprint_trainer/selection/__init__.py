"""Stage 3: which keypoints stand for each place, and in what order."""
