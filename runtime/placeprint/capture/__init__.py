"""Frames from cameras, streams and video files."""
