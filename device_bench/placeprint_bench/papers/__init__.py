"""Both papers' methods as written, as baselines for `placeprint reproduce`."""
