"""Marking: the photos' names, and the spots and width of a place.toml, on the stored photos."""
