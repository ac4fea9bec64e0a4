"""The guide's content in a photo folder. `site` publishes it, and training passes over it."""
