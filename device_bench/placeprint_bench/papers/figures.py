"""Each paper's figure 1, drawn for one set."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from placeprint.terminal import plain
from placeprint_bench.papers.experiments import ALL, CLASSIFIERS, KEPT, SCHEMES, Row

_PLACES, _CURVES = 4, 12


def profiles_figure(
    profiles: NDArray[np.float32], labels: NDArray[np.intp], names: Sequence[str]
) -> Figure:
    """The profiles that one reference induces for the first places, and two components."""
    shown = labels < _PLACES
    centred = profiles[shown] - profiles[shown].mean(0)
    components = centred @ np.linalg.svd(centred)[2][:2].T
    centres = (np.arange(profiles.shape[1]) + 0.5) * 2 / profiles.shape[1]
    figure = Figure(figsize=(10, 3.8), layout="constrained")
    curves, plane = figure.subplots(1, 2)
    dots = []
    for place in range(min(_PLACES, len(names))):
        curves.plot(centres, profiles[labels == place][:_CURVES].T, color=f"C{place}", alpha=0.7)
        dots.append(plane.scatter(*components[labels[shown] == place].T, color=f"C{place}"))
    for text in plane.legend(dots, [plain(name) for name in names[:_PLACES]]).get_texts():
        text.set_parse_math(False)
    curves.set(
        xlabel="Squared distance to the reference",
        ylabel="Share of keypoints",
        title="Distance profiles, one for each photo",
    )
    plane.set(
        xlabel="First component", ylabel="Second component", title="Their principal components"
    )
    return figure


def selection_figure(rows: Sequence[Row]) -> Figure:
    figure = Figure(figsize=(10, 3.8), layout="constrained")
    for axes, classifier in zip(figure.subplots(1, 2, sharey=True), CLASSIFIERS, strict=True):
        accuracy = {
            (r["selection"], r["kept"]): 100 * r["accuracy"]
            for r in rows
            if r.get("classifier") == classifier
        }
        for scheme in SCHEMES:
            axes.plot(KEPT, [accuracy[scheme, kept] for kept in KEPT], "o-", label=scheme)
        axes.axhline(accuracy[ALL, None], color="grey", linestyle=":", label=ALL)
        axes.set(
            xscale="log",
            xlabel="Keypoints kept for each place",
            ylabel="Accuracy (%)",
            title=classifier,
        )
        axes.set_xticks(KEPT, map(str, KEPT))
        axes.minorticks_off()
        axes.legend()
    return figure
