// Written by `python -m placeprint_bench.measurements fit-loops`.
-1.985f, 0.896f, 0.163f, -2.310f, 0.540f
