"""placeprint's default on the same set, with each part of its shortlist alone and with both."""

import math
import statistics
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from placeprint.recognizer import Recognizer
from placeprint_bench.accuracy import Labelled, score_photos, summarize
from placeprint_bench.papers.experiments import Row
from placeprint_export.exporting import export_model
from placeprint_trainer.options import Options, Ranking
from placeprint_trainer.parallel import Workers
from placeprint_trainer.run.folder import read_run, write_run
from placeprint_trainer.training import train


def own_rows(training: Path, photos: Sequence[Labelled], workers: Workers) -> list[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        run, model, rows = Path(scratch, "run"), Path(scratch, "model"), []

        def measure(name: str) -> None:
            export_model(run, model)
            rows.append(_row(name, Recognizer(model, math.inf), photos))

        train(training, run, Options(shortlist=Ranking.TREES), workers)
        measure("trees alone")
        train(training, run, Options(), workers)
        measure("both (default)")
        fused = read_run(run)
        write_run(replace(fused, settings=replace(fused.settings, tree_weight=0.0)), run)
        measure("signature alone")
        return [rows[0], rows[2], rows[1]]


def _row(name: str, recognizer: Recognizer, photos: Sequence[Labelled]) -> Row:
    outcomes, _ = score_photos(recognizer, photos)
    counts, timings = (
        summarize(outcomes, len(recognizer.places)),
        [o.result.timings_ms for o in outcomes],
    )
    return {
        "table": "placeprint",
        "method": f"placeprint, {name}",
        "accuracy": counts.top1 / counts.photos,
        "ms": statistics.mean(t["shortlist"] + t["verify"] + t["decide"] for t in timings),
        "shortlist_recall": counts.shortlisted / counts.photos,
        "total_ms": statistics.mean(t["total"] for t in timings),
    }
