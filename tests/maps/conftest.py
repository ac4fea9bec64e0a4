import numpy as np
import pytest

from placeprint_bench.films import swaying
from placeprint_bench.town import facade
from support import grey


@pytest.fixture(scope="session")
def street():
    """Gives one lap of 40 frames, along façades that run round a block."""
    fronts = np.hstack([grey(facade(n))[::2, ::2] for n in (*range(40, 47), 40)])

    def lap(seed):
        views = (fronts[:, 56 * step : 56 * step + 320] for step in range(40))
        return [next(swaying(view, 1, 100 * seed + n)) for n, view in enumerate(views)]

    return lap
