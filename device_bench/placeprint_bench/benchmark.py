"""Everything that `placeprint bench` measures, as one record."""

import math
import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rich.progress import Progress

from placeprint.errors import ImageError
from placeprint.pictures.folders import files_by_place
from placeprint.recognizer import Recognizer
from placeprint_bench import latency, system
from placeprint_bench.accuracy import Labelled
from placeprint_bench.cold_start import measure_cold_start
from placeprint_bench.latency import Contender, Query, Stream
from placeprint_trainer.content.files import without_guide

BUDGET_SHARES = (0.25, 0.35, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0)
"""Of the unbudgeted median."""


class Benchmark(NamedTuple):
    figures: dict[str, Any]
    """Ready for JSON."""
    streams: dict[str, Stream]


def run_benchmark(
    model: Path,
    recognizer: Recognizer,
    photos: Sequence[Labelled],
    count: int,
    peer_photos: Path | None,
    sweep: bool,
    progress: Progress,
) -> Benchmark:
    """Known and unknown photos are timed apart, since nothing ends early on the second."""
    queries, errors = latency.decode_queries(photos)
    known = [query for query in queries if query.place is not None]
    strangers = [query for query in queries if query.place is None]
    if not known:
        raise ImageError("None of the photos could be read. Give a folder with some that can.")
    peers = _build_peers(peer_photos, errors, progress) if peer_photos else {}
    temperature, timings = system.temperature_celsius(), list[dict[str, float]]()

    def measure(
        label: str, frames: Sequence[Query], log: list[dict[str, float]] | None
    ) -> tuple[dict[str, Any], dict[str, Stream]]:
        # Whole rounds, so that every photo counts equally. The slow peers see each photo once,
        # in a round that moves on from photo to photo, which spreads them over the run.
        rounds = math.ceil(count / len(frames))
        task = progress.add_task(label, total=1)
        progress.refresh()
        ours, theirs = latency.run_interleaved(
            latency.contender_of(recognizer, recognizer.budget_ms, log),
            peers,
            frames,
            range(rounds * len(frames)),
            recognizer.budget_ms,
            lambda turn: turn // len(frames) == turn % len(frames) % rounds,
        )
        progress.advance(task)
        rows = {name: s.summary() | {"ratio": s.times(ours)} for name, s in theirs.items()}
        return ours.summary() | {"peers": rows}, {"placeprint": ours, **theirs}

    figures, streams = measure("Timing", known, timings)
    figures["unknown"] = measure("Timing strangers", strangers, None)[0] if strangers else None
    figures["budgets"] = sweep_budgets(recognizer, known, count) if sweep else []
    cold = measure_cold_start(model, known[0].pixels)
    timed = timings[latency.WARM_UP :]
    return Benchmark(
        figures
        | {
            "stages_ms": {stage: statistics.median(t[stage] for t in timed) for stage in timed[0]},
            "decode_ms": statistics.median(query.decode_ms for query in queries),
            "cold_start_ms": cold.ms,
            "bare_import_ms": cold.bare_import_ms,
            "peak_memory_mb": cold.peak_memory_mb,
            "system": system.describe_system()
            | {
                "temperature_c": [temperature, system.temperature_celsius()],
                "throttled": system.throttled(),
            },
            "errors": errors,
        },
        streams,
    )


def sweep_budgets(
    recognizer: Recognizer,
    queries: Sequence[Query],
    count: int,
    shares: Sequence[float] = BUDGET_SHARES,
) -> list[dict[str, Any]]:
    def run(budget_ms: float) -> Stream:
        whole_rounds = math.ceil(count / len(queries)) * len(queries)
        return latency.run_stream(
            latency.contender_of(recognizer, budget_ms), queries, whole_rounds, budget_ms
        )

    median = statistics.median(run(math.inf).ms)
    return [run(share * median).summary() | {"share_of_median": share} for share in shares]


def _build_peers(folder: Path, errors: list[str], progress: Progress) -> dict[str, Contender]:
    import cv2

    from placeprint_bench.peers import Peer

    cv2.setNumThreads(1)
    photos = [
        Labelled(path, name)
        for name, files in files_by_place(folder, without_guide(folder)).items()
        for path in files
    ]
    queries, unread = latency.decode_queries(photos)
    errors += unread
    training = [(query.place or "", query.pixels) for query in queries]
    peers = [
        Peer(binary, training)
        for binary in progress.track((False, True), description="Building peers")
    ]
    return {peer.name: peer.recognize for peer in peers}
