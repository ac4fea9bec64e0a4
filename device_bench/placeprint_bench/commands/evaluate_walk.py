"""`placeprint evaluate` with --positions"""

import math
from pathlib import Path

from placeprint.errors import OptionError, TableError
from placeprint.map import Map, is_map
from placeprint.terminal import progress_bars, say_json, say_table
from placeprint_bench.accuracy import percent, share
from placeprint_bench.walks import look_along, map_walk, read_positions, steps_of


def evaluate_walk(
    first: Path,
    second: Path | None,
    positions: tuple[Path, ...],
    tolerance: float | None,
    budget_ms: float,
    min_confidence: float | None,
    as_json: bool,
) -> None:
    """`first` is a walk or a map, and `second` a walk that is sought in it."""
    if tolerance is None or not 0 <= tolerance < math.inf:
        raise OptionError(
            "Give --tolerance: how far off a right loop may be, in the positions' unit."
        )
    if len(positions) > (1 if second is None else 2):
        raise OptionError("There are more files of positions than walks. Give one for each walk.")
    with progress_bars() as progress:
        if is_map(first):
            if second is None:
                raise OptionError(f"{first}: is a map. Give a walk to seek in it too.")
            site, rows = Map(first, budget_ms, min_confidence), read_positions(positions[0])
            if len(rows) != (wanted := max(site.keyframes, default=-1) + 1):
                raise TableError(
                    f"{positions[0]}: has {len(rows):,} positions, but {first} has had {wanted:,} "
                    "keyframes. Give one for each, and then the walk's in a second --positions."
                )
            keyframes = {number: rows[number] for number in site.keyframes}
        else:
            site = Map(None, budget_ms, min_confidence)
            steps = progress.track(steps_of(first, positions[0]), description="Mapping")
            counts, keyframes = map_walk(site, steps, tolerance)
        if second is not None:
            steps = progress.track(steps_of(second, positions[-1]), description="Seeking")
            counts = look_along(site, keyframes, steps, tolerance)
    figures = {"precision": (counts.right, counts.loops), "recall": (counts.found, counts.revisits)}
    if as_json:
        shares = {name: share(*own) for name, own in figures.items()}
        say_json(shares | {"keyframes": len(keyframes), "counts": counts._asdict()})
        return
    meanings = "loops are within the tolerance", "revisiting frames have such a loop"
    table = (
        (name.capitalize(), percent(some, of), f"{some:,} of {of:,} {meaning}")
        for (name, (some, of)), meaning in zip(figures.items(), meanings, strict=True)
    )
    say_table(("Figure", "Share", ""), table)
