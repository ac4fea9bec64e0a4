"""The commands that belong to the exporter."""
