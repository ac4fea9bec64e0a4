"""The page of `evaluate --report`."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from placeprint.commands.drawing import draw_result
from placeprint_bench import accuracy
from placeprint_bench.accuracy import Counts, Outcome
from placeprint_bench.page import Page

_PAIRS = 15


def write_accuracy_page(
    path: Path, model: str, outcomes: Sequence[Outcome], counts: Counts, min_confidence: float
) -> None:
    page = Page(f"Accuracy of {model}")
    page.table(("Figure", "Share", "Photos"), accuracy.figure_rows(counts))

    page.heading("Right against wrong as the threshold moves")
    page.chart(
        _trade_chart(outcomes, counts, min_confidence),
        "Photos named right against photos named wrong",
    )
    page.table(accuracy.TRADE_HEADINGS, accuracy.trade_rows(outcomes, counts))

    page.heading("What a confidence is worth")
    page.paragraph("Below 0.9, this depends much on how many of the photos are strangers.")
    page.table(accuracy.CONFIDENCE_HEADINGS, accuracy.confidence_rows(outcomes))

    page.heading("Most confused pairs")
    if pairs := accuracy.confused_pairs(outcomes):
        page.table(("Photo of", "First candidate", "Photos"), pairs[:_PAIRS])
    else:
        page.paragraph("None: no photo had another place as its first candidate.")

    misses = [outcome for outcome in outcomes if outcome.result.place != outcome.place]
    page.heading(f"Misses ({len(misses)})")
    page.paragraph("Wrong names come first. Circles are the inliers of the first candidate.")
    for miss in sorted(misses, key=lambda outcome: outcome.result.place is None):
        picture, jpeg = draw_result(miss.path, miss.result, 320), io.BytesIO()
        picture.thumbnail((400, 400))
        picture.save(jpeg, "JPEG", quality=75)
        page.photo(jpeg.getvalue(), _caption(miss))
    page.write(path)


def _caption(miss: Outcome) -> list[str]:
    result = miss.result
    answer = (
        f"got no name ({result.reason})" if result.place is None else f"was named {result.place}"
    )
    lines = [f"{miss.path.parent.name}/{miss.path.name}", f"{miss.place or 'A stranger'} {answer}."]
    if result.candidates:
        lines.append(
            "Scores: " + ", ".join(f"{c.place} {c.score:.1f}" for c in result.candidates[:2])
        )
    if miss.place is not None:
        lines.append(f"Lost at: {_stage(miss)}")
    return lines


def _stage(miss: Outcome) -> str:
    if not miss.result.candidates:
        return "keypoints"
    if all(candidate.place != miss.place for candidate in miss.result.candidates):
        return "shortlist"
    return "decision" if miss.first == miss.place else "matching"


def _trade_chart(outcomes: Sequence[Outcome], counts: Counts, in_use: float) -> Figure:
    levels = np.concatenate([np.linspace(0.02, 0.98, 97), [0.99, 0.995, 0.999]])
    trades = np.array([accuracy.trade_at(outcomes, least) for least in (*levels, in_use)])
    totals = np.maximum([counts.photos, counts.photos, counts.unknown_photos], 1)
    right, wrong, unknown = (100 * trades[:, 1:] / totals).T
    figure = Figure(figsize=(10, 3.8), layout="constrained")
    against, along = figure.subplots(1, 2)
    against.plot(wrong[:-1], right[:-1], ".-")
    against.plot(wrong[-1], right[-1], "o", label=f"in use: {in_use:g}")
    against.set(xlabel="Named wrong (%)", ylabel="Named right (%)")
    along.plot(levels, right[:-1], label="named right")
    along.plot(levels, wrong[:-1], label="named wrong")
    if counts.unknown_photos:
        along.plot(levels, unknown[:-1], label="unknown named")
    along.axvline(in_use, color="grey", linestyle=":")
    along.set(xlabel="Least confidence", ylabel="Share of photos (%)")
    for axes in against, along:
        axes.legend()
        axes.grid(alpha=0.3)
    return figure
