"""The commands that belong to the runtime."""
