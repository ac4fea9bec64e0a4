// Written by `python -m placeprint_bench.measurements fit-loops`.
-2.025f, 1.379f, 0.049f, -4.488f, 1.063f
