"""Single-stream latency, as in MLPerf: a warm-up, then one frame at a time, timed by the caller."""

import itertools
import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from placeprint import _core
from placeprint._core import working_size
from placeprint.errors import ImageError
from placeprint.pictures.frames import Pixels, as_frame
from placeprint.recognizer import Recognizer
from placeprint.terminal import warn
from placeprint_bench.accuracy import Labelled, share

QUERIES = 1024
WARM_UP = 32
SIDE = 640

Contender = Callable[[Pixels], tuple[str | None, str | None]]
"""From a frame to the first candidate and the place named."""


class Query(NamedTuple):
    place: str | None
    pixels: Pixels
    """Grey, with a long side of at most 640."""
    decode_ms: float


@dataclass
class Stream:
    """One contender's answers and times."""

    budget_ms: float = math.inf
    ms: list[float] = field(default_factory=list)
    answers: list[tuple[str | None, str | None, str | None]] = field(default_factory=list)
    """The right place, the first candidate and the place named."""

    def ask(self, contender: Contender, query: Query) -> None:
        start = time.perf_counter()
        answer = contender(query.pixels)
        self.ms.append(1000 * (time.perf_counter() - start))
        self.answers.append((query.place, *answer))

    def times(self, other: "Stream") -> float:
        """How many times the other's median this one's is."""
        return float(np.median(self.ms) / np.median(other.ms))

    def summary(self) -> dict[str, Any]:
        known = [answer for answer in self.answers if answer[0] is not None]
        strangers = [named for place, _, named in self.answers if place is None]
        return {
            "queries": len(self.ms),
            "budget_ms": self.budget_ms if self.budget_ms < math.inf else None,
            "latency_ms": percentiles(self.ms),
            "deadline_misses": sum(ms > self.budget_ms for ms in self.ms),
            "top1": share(sum(first == place for place, first, _ in known), len(known)),
            "named_right": share(sum(named == place for place, _, named in known), len(known)),
            "named_wrong": share(
                sum(named not in (place, None) for place, _, named in known), len(known)
            ),
            "unknown_named": share(sum(named is not None for named in strangers), len(strangers)),
        }


def percentiles(ms: Sequence[float]) -> dict[str, float]:
    """By nearest rank, so each is a time that was really seen."""
    values = np.percentile(ms, [50, 90, 99, 100], method="inverted_cdf")
    return dict(zip(("p50", "p90", "p99", "max"), values.tolist(), strict=True))


def decode_queries(photos: Iterable[Labelled]) -> tuple[list[Query], list[str]]:
    """The frames, and the errors of photos that could not be read, which are also shown."""
    queries, errors, workspace = [], [], _core.Workspace()
    for path, place in photos:
        start = time.perf_counter()
        try:
            pixels = as_frame(path, SIDE).pixels
        except ImageError as error:
            warn(error)
            errors.append(str(error))
            continue
        decode_ms = 1000 * (time.perf_counter() - start)
        workspace.shrink(pixels, *working_size(pixels.shape[1], pixels.shape[0], SIDE, 1))
        queries.append(Query(place, ((workspace.plane() + 32) >> 6).astype(np.uint8), decode_ms))
    return queries, errors


def contender_of(
    recognizer: Recognizer, budget_ms: float, timings: list[dict[str, float]] | None = None
) -> Contender:
    def ask(pixels: Pixels) -> tuple[str | None, str | None]:
        result = recognizer.recognize(pixels, budget_ms)
        if timings is not None:
            timings.append(result.timings_ms)
        return result.candidates[0].place if result.candidates else None, result.place

    return ask


def run_stream(
    contender: Contender, queries: Sequence[Query], count: int, budget_ms: float = math.inf
) -> Stream:
    return run_interleaved(contender, {}, queries, range(count), budget_ms)[0]


def run_interleaved(
    contender: Contender,
    peers: dict[str, Contender],
    queries: Sequence[Query],
    turns: Iterable[int],
    budget_ms: float,
    peer_turns: Callable[[int], bool] = lambda turn: True,
) -> tuple[Stream, dict[str, Stream]]:
    """Go round the queries. On the turns chosen, each peer gets the frame straight after us."""
    for query in itertools.islice(itertools.cycle(queries), WARM_UP):
        contender(query.pixels)
    for peer in peers.values():
        peer(queries[0].pixels)
    ours, theirs = Stream(budget_ms), {name: Stream() for name in peers}
    for turn in turns:
        query = queries[turn % len(queries)]
        ours.ask(contender, query)
        for name, peer in peers.items() if peer_turns(turn) else ():
            theirs[name].ask(peer, query)
    return ours, theirs
