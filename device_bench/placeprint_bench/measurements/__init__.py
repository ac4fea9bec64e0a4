"""The measurements behind docs/benchmarks.md: `python -m placeprint_bench.measurements`."""
