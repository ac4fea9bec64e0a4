// Written by `python -m placeprint_bench.measurements fit-loops`.
-1.729f, 1.069f, 0.190f, -5.196f, 1.295f
