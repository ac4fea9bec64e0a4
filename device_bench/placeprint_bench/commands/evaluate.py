"""`placeprint evaluate`"""

from dataclasses import asdict
from pathlib import Path

import click

from placeprint.commands.options import (
    PATH,
    file_budget_option,
    json_option,
    min_confidence_option,
    model_or_stock,
    taught_option,
)
from placeprint.errors import OptionError
from placeprint.recognizer import Recognizer
from placeprint.terminal import progress_bars, say, say_json, say_table
from placeprint_bench import accuracy
from placeprint_bench.commands.options import check_report_path, report_option, unknown_option


@click.command()
@click.argument("model", type=PATH)
@click.argument("photos", type=PATH, required=False)
@unknown_option
@click.option(
    "--positions",
    type=PATH,
    multiple=True,
    metavar="FILE.csv",
    help="Evaluate a map: a walk's true position at each frame.",
)
@click.option(
    "--tolerance", type=float, metavar="DISTANCE", help="How far off a right loop may be."
)
@report_option
@file_budget_option
@min_confidence_option
@taught_option
@json_option
def evaluate(
    model: Path,
    photos: Path | None,
    unknown: Path | None,
    positions: tuple[Path, ...],
    tolerance: float | None,
    report: Path | None,
    budget_ms: float,
    min_confidence: float | None,
    taught: Path | None,
    as_json: bool,
) -> None:
    """Measure how often a model is right, wrong and silent.

    PHOTOS holds new photos, in one folder for each place. Strangers alone will do too.

    With --positions, measure the precision and recall of a map's loops. MODEL is then a video or
    a folder of frames, and PHOTOS may be a second walk, to seek in the first one's map.
    """
    if positions:
        if unknown or report or taught:
            raise OptionError("--unknown, --report and --taught do not go with --positions.")
        from placeprint_bench.commands.evaluate_walk import evaluate_walk

        evaluate_walk(model, photos, positions, tolerance, budget_ms, min_confidence, as_json)
        return
    if tolerance is not None:
        raise OptionError("--tolerance is for a walk. Give its --positions too.")
    if photos is None and unknown is None:
        raise OptionError("There are no photos to test on. Give PHOTOS, or --unknown FOLDER.")
    if report is not None:
        check_report_path(report)
        from placeprint_bench.accuracy_page import write_accuracy_page
    recognizer = Recognizer(
        **model_or_stock(model, taught), budget_ms=budget_ms, min_confidence=min_confidence
    )
    labelled = accuracy.labelled_photos(photos, unknown, recognizer.places)
    with progress_bars() as progress:
        outcomes, errors = accuracy.score_photos(
            recognizer, progress.track(labelled, description="Recognizing")
        )
    counts = accuracy.summarize(outcomes, len(recognizer.places))

    if as_json:
        say_json(
            {
                "photos": counts.photos,
                "shortlist_recall": accuracy.share(counts.shortlisted, counts.photos),
                "top1": accuracy.share(counts.top1, counts.photos),
                "named_right": accuracy.share(counts.named_right, counts.photos),
                "named_wrong": accuracy.share(counts.named_wrong, counts.photos),
                "unknown_photos": counts.unknown_photos,
                "unknown_named": accuracy.share(counts.unknown_named, counts.unknown_photos),
                "min_confidence": recognizer.min_confidence,
                "counts": asdict(counts),
                "trade": [
                    accuracy.trade_at(outcomes, least)._asdict()
                    for least in accuracy.TRADE_CONFIDENCES
                ],
                "confused": accuracy.confused_pairs(outcomes),
                "errors": errors,
            }
        )
    else:
        say_table(("Figure", "Share", "Photos"), accuracy.figure_rows(counts))
        say()
        say_table(accuracy.TRADE_HEADINGS, accuracy.trade_rows(outcomes, counts))
    if report is not None:
        write_accuracy_page(report, model.name, outcomes, counts, recognizer.min_confidence)
    if errors:
        raise SystemExit(1)
