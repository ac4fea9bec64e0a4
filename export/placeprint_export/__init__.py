"""From a run folder to a model file, and from a model to a phone site."""
