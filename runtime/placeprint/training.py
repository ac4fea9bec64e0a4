"""`placeprint.train`. The work is done by the package that offers it through an entry point."""

import os
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from placeprint.extras import needing_extra

AnyPath: TypeAlias = str | os.PathLike[str]


def train(
    photos: AnyPath,
    model: AnyPath,
    *,
    run: AnyPath | None = None,
    seed: int = 0,
    holdout: float = 0.0,
    select: str = "pagerank",
    shortlist: str = "fused",
    route: bool = False,
    gps: bool = False,
    taught: AnyPath | Iterable[AnyPath] = (),
    fresh: bool = False,
    max_size: int | str | None = None,
    budget_ms: float | None = None,
    progress: Callable[[str, int, int], object] | None = None,
) -> dict[str, Any]:
    """Train on a folder of photos, write the model, and return what `train --json` prints.

    The options are those of `placeprint train` and `placeprint export`. Give `run` to keep the run
    folder, so that the next call keeps what has not changed. `progress` is called with a stage's
    name, how much of it is done, and how much there is.
    """
    from importlib.metadata import distribution

    offered = distribution("placeprint").entry_points.select(group="placeprint.calls")
    options = seed, holdout, select, shortlist, route, gps, taught, fresh
    with needing_extra("train"):  # some libraries are imported only when their stage starts
        work: Callable[..., dict[str, Any]] = offered["train"].load()
        return work(photos, model, run, *options, max_size, budget_ms, progress)
