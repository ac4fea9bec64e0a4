"""placeprint's default on the same set, with each part of its shortlist alone and with both."""

import math
import statistics
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from placeprint.model_file import encode_model
from placeprint.recognizer import Recognizer
from placeprint_bench.accuracy import Labelled, score_photos, summarize
from placeprint_bench.papers.experiments import Row
from placeprint_export.exporting import export_model
from placeprint_trainer.options import Options, Ranking
from placeprint_trainer.parallel import Workers
from placeprint_trainer.training import train


def own_rows(training: Path, photos: Sequence[Labelled], workers: Workers) -> list[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        run, trees, signature, both = (
            Path(scratch, name) for name in ("run", "trees", "signature", "both")
        )
        for ranking, path in (Ranking.TREES, trees), (Ranking.FUSED, both):
            train(training, run, Options(shortlist=ranking), workers)
            model = export_model(run, path)
        signature.write_bytes(
            encode_model(replace(model, settings=replace(model.settings, tree_weight=0.0)))
        )
        models = {"trees alone": trees, "signature alone": signature, "both (default)": both}
        return [_row(name, Recognizer(path, math.inf), photos) for name, path in models.items()]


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
