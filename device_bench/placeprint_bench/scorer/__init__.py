"""Fitting the scorer, and judging each set of photos with a scorer that has not seen it."""
