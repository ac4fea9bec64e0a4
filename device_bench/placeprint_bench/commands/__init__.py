"""The commands that measure and demonstrate."""
