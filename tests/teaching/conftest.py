import math
import shutil
from pathlib import Path

import pytest

from placeprint import Recognizer


@pytest.fixture
def device(model, tmp_path):
    """A copy of the town's model, with room beside it for taught places."""
    return Path(shutil.copy(model, tmp_path / "town.places"))


@pytest.fixture
def own(device):
    return device.with_name("town.places.own")


@pytest.fixture
def pupil(device):
    return Recognizer(device, math.inf)
