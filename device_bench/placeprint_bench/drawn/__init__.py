"""Synthetic look-alikes, and photos of them. The scorer is fitted on these beside real photos."""
