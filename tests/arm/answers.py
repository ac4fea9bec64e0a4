"""Prints the SIMD path, and then the whole answer for each photo of a folder made by `demo -o`."""

import math
import sys
from pathlib import Path

from placeprint import Recognizer, _core

town = Path(sys.argv[1])
recognizer = Recognizer(town / "town.places", math.inf)
print(_core.SIMD_PATHS[0])
for path in sorted([*town.glob("test/*/*.jpg"), *town.glob("unknown/*.jpg")]):
    print(path.relative_to(town), recognizer.recognize(path).to_dict() | {"timings_ms": None})
