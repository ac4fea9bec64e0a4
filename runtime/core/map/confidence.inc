// Written by `python -m placeprint_bench.measurements fit-loops`.
-1.974f, 0.825f, 0.146f, -3.838f, 1.118f
