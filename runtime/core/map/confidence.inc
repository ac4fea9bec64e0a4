// Written by `python -m placeprint_bench.measurements fit-loops`.
-2.283f, 0.608f, -5.840f, 1.466f, 0.341f
