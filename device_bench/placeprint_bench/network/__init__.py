"""Training the small network on drawn scenes. It needs PyTorch, and nothing of the engine."""
