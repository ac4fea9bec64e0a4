"""What static hosts accept."""

MAX_FILE_BYTES = 25 << 20
"""Cloudflare Pages refuses a larger file."""
