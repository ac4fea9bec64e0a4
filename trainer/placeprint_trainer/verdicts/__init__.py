"""Telling which places are likely to be missed, from their photos and without a model."""
