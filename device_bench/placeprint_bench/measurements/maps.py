"""Loops, costs and scale of a map on the gardens walks, beside a bag of words on ORB."""

import functools
import math
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol

import click
import cv2
import numpy as np
from safetensors.numpy import load

from placeprint.capture.video import Video
from placeprint.commands.options import PATH
from placeprint.map import Map
from placeprint.model import Model
from placeprint.pictures.folders import photos_in
from placeprint.pictures.frames import Pixels
from placeprint.terminal import say_table
from placeprint_bench.cold_start import timed_process
from placeprint_bench.drawn.corridor import Corridor, with_rim
from placeprint_bench.measurements.scorer import BLIND_SCORER
from placeprint_bench.word_map import Vocabulary, WordMap
from placeprint_trainer.parallel import single_threaded_libraries
from placeprint_trainer.run.model_file import encode_model
from placeprint_trainer.views.textures import texture

_NEAR, _FAR = 4, 8
"""In frames from the truth."""
_RECENT = 30
"""The frames that the bag of words leaves out on a first walk."""
_CORRIDORS, _CORRIDOR_FRAMES = range(3), 111
"""The fit of the loops' confidence draws others."""
_PEAK = """
import sys, numpy, placeprint
peak = lambda: print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
peak(), placeprint.Map(sys.argv[1]).see(numpy.load(sys.argv[2]), 0, add=False), peak()
"""

Walk = Sequence[Pixels]
Loops = list[int | None]


class Mapper(Protocol):
    def add(self, frame: Pixels) -> object: ...
    def look_along(self, walk: Walk) -> Iterator[int | None]: ...
    def loops_within(self, walk: Walk) -> Iterator[int | None]:
        """While it maps the walk. Each is the number of an earlier frame."""


class _Ours(Map):
    def __init__(self, path: Path | None = None) -> None:
        super().__init__(path, math.inf)

    def look_along(self, walk: Walk) -> Iterator[int | None]:
        for number, frame in enumerate(walk):
            loop = self.see(frame, number / 2, add=False).loop
            yield loop.keyframe if loop else None

    def loops_within(self, walk: Walk) -> Iterator[int | None]:
        frames = {}
        for number, frame in enumerate(walk):
            seen = self.see(frame, number / 2)
            frames[seen.keyframe] = number
            yield frames[seen.loop.keyframe] if seen.loop else None


class _Theirs(WordMap):
    def look_along(self, walk: Walk) -> Iterator[int | None]:
        return map(self.query, walk)

    def loops_within(self, walk: Walk) -> Iterator[int | None]:
        for number, frame in enumerate(walk):
            yield self.query(frame, max(number - _RECENT, 0))
            self.add(frame)


@click.command()
@click.argument("sets", type=PATH)
@click.argument("work", type=PATH, required=False)
@click.option("--keyframes", default=10_000, help="Of the large map.")
def maps(sets: Path, work: Path | None, keyframes: int) -> None:
    """On the walks in `videos` beside SETS, and on synthetic corridors. Linux only.

    With the WORK of `blind`, under the scorer that was fitted without the gardens.
    """
    cv2.setNumThreads(1)
    if work is not None:
        stock, scorer = Map.stock(), np.fromfile(work / "gardens" / BLIND_SCORER, np.uint8)
        blind = Model(encode_model(stock.manifest, load(stock.data) | {"scorer": scorer}))
        _Ours.stock = staticmethod(lambda: blind)  # type: ignore[assignment]
    day, night = (
        [_grey(frame) for _, frame in Video(sets.parent / f"videos/gardens-{light}.mp4")]
        for light in ("day", "night")
    )
    strangers = [_grey(cv2.imread(str(path))) for path in photos_in(sets / "unknown")]
    corridors = {fisheye: [_laps(n, fisheye) for n in _CORRIDORS] for fisheye in (False, True)}
    with single_threaded_libraries(), tempfile.TemporaryDirectory() as scratch:
        theirs, path = functools.partial(_Theirs, Vocabulary(day)), Path(scratch, "site.map")
        columns = [
            {**dict(_loops(new, day, night, strangers)), **dict(_corridors(new, corridors))}
            for new in (_Ours, theirs)
        ]
        kept, peer = _Ours(path), theirs()
        columns[0] |= _costs(kept, lambda: path.stat().st_size, day, night, keyframes)
        columns[1] |= _costs(peer, lambda: peer.size, day, night, keyframes)
        np.save(frame := Path(scratch, "frame.npy"), night[0])
        kilobytes = timed_process([sys.executable, "-c", _PEAK, str(path), str(frame)])[1].split()
        before, after = (int(own) * 1024 / 1e6 for own in kilobytes)
        columns[0]["Its process's peak memory; of that, Python and NumPy"] = (
            f"{after:.0f} MB; {before:.0f} MB"
        )
    rows = ((figure, own, columns[1].get(figure, "")) for figure, own in columns[0].items())
    say_table(("Figure", "placeprint", "ORB bag of words"), rows)


def _grey(frame: Any) -> Pixels:
    return np.asarray(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY))


def _laps(seed: int, fisheye: bool) -> list[Walk]:
    """Two. The fisheye has a rim and a clock, and its corridor is barer."""
    corridor = Corridor(seed, clutter=0.25 if fisheye else 0.5)
    walks = (corridor.walk(_CORRIDOR_FRAMES, 2 * seed + n, (160, 120), fisheye) for n in (0, 1))
    return [
        [with_rim(frame, n / 2) if fisheye else frame for n, (frame, _) in enumerate(walk)]
        for walk in walks
    ]


def _mapped(mapper: Mapper, walk: Walk) -> Mapper:
    for frame in walk:
        mapper.add(frame)
    return mapper


def _errors(loops: Loops, lap: float = math.inf) -> list[float]:
    """In frames, and NaN for no loop. A walk that is a lap ends where it starts."""
    apart = (math.nan if loop is None else abs(n - loop) % lap for n, loop in enumerate(loops))
    return [min(own, lap - own) for own in apart]


def _summary(errors: list[float]) -> str:
    return f"{np.mean(np.less_equal(errors, _NEAR)):.1%}; {np.greater(errors, _FAR).sum()}"


def _count(loops: Iterator[int | None]) -> int:
    return sum(loop is not None for loop in loops)


def _loops(
    new: Callable[[], Mapper], day: Walk, night: Walk, strangers: Walk
) -> Iterator[tuple[str, str]]:
    site = _mapped(new(), day)
    label = f"within {_NEAR} frames; loops over {_FAR} off"
    yield f"Night frames with a loop {label}", _summary(_errors([*site.look_along(night)]))
    yield f"Loops for {len(strangers)} strangers", str(_count(site.look_along(strangers)))
    firsts = (str(_count(new().loops_within(walk))) for walk in (day, night))
    yield "Loops on a first walk: day; night", "; ".join(firsts)
    day, night = ([with_rim(frame, n / 2) for n, frame in enumerate(own)] for own in (day, night))
    yield (
        f"With a rim and a clock: {label}",
        _summary(_errors([*_mapped(new(), day).look_along(night)])),
    )
    yield "With those: loops on a first walk", str(_count(new().loops_within(day)))


def _corridors(
    new: Callable[[], Mapper], corridors: dict[bool, list[list[Walk]]]
) -> Iterator[tuple[str, str]]:
    for fisheye, walks in corridors.items():
        lap, second, first = _CORRIDOR_FRAMES, [], []
        for one, two in walks:
            second += _errors([*_mapped(new(), one).look_along(two)], lap)
            first += _errors([*new().loops_within(one)], lap)
        name = "Bare ones through a fisheye" if fisheye else "Synthetic corridors"
        yield f"{name}, second lap: within {_NEAR}; over {_FAR} off", _summary(second)
        yield f"{name}: false loops on the first lap", str(np.greater(first, _FAR).sum())


def _costs(
    mapper: Mapper, size: Callable[[], int], day: Walk, night: Walk, count: int
) -> dict[str, str]:
    """Times are the processor's, and so leave out the wait for the disk."""

    def median_ms(steps: Iterator[object]) -> float:
        times = [time.process_time(), *(time.process_time() for _ in steps)]
        return 1000 * statistics.median(np.diff(times).tolist())

    empty, adding = size(), median_ms(map(mapper.add, day))
    each, few = (size() - empty) / len(day), median_ms(mapper.look_along(night))
    height, width = day[0].shape
    for number in range(len(day), count):
        mapper.add(texture(np.random.default_rng([number, 25]), width, height, 250))
    many, errors = median_ms(mapper.look_along(night)), _errors([*mapper.look_along(night)])
    times = f"{few:.1f} ms; {many:.1f} ms, or {many / few:.2f}×"
    return {
        "A keyframe": f"{each / 1000:.1f} kB, {adding:.1f} ms",
        f"A night frame at {len(day):,} keyframes; at {count:,}": times,
        f"At {count:,}: within {_NEAR}; over {_FAR} off": _summary(errors),
        "That map's size": f"{size() / 1e6:.0f} MB",
    }
