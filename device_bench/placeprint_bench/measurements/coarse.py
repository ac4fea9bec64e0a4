"""Coarse stages for many places: how often each keeps the right one among the few that it picks."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans

from placeprint.commands.options import PATH
from placeprint.pictures.folders import photos_in
from placeprint.pictures.images import read_image
from placeprint.terminal import say_table
from placeprint_trainer.engine import Projected, References, similarities
from placeprint_trainer.parallel import Workers
from placeprint_trainer.run.contents import Run
from placeprint_trainer.run.folder import read_run
from placeprint_trainer.shortlist.references import FUSED, PROFILED, choose_references
from placeprint_trainer.views.keypoints import SOURCE_SIDE, extract_features

_SHARES = 0.03, 0.06, 0.12
_PLACES_IN_A_GROUP = 8
_BITS = np.array([number.bit_count() for number in range(1 << 15)])


@click.command()
@click.argument("folder", metavar="RUN", type=PATH)
@click.argument("photos", type=PATH)
def coarse(folder: Path, photos: Path) -> None:
    """With the RUN that was trained on the set PHOTOS."""
    run, workers = read_run(folder), Workers()
    projector = run.vocabulary.projector()

    def views(part: str, name: str, count: int) -> list[Projected]:
        paths = photos_in(photos / part / name) if (photos / part / name).is_dir() else []
        pictures = (read_image(path, SOURCE_SIDE).pixels for path in paths)
        found = (extract_features(pixels, count, [0], run.settings) for pixels in pictures)
        return [projector(view.descriptors[:PROFILED]) for own in found for view in own.views]

    names = [place.name for place in run.places]
    trained = workers.map("", lambda name: views("train", name, 10), names)
    tested = workers.map("", lambda name: views("test", name, 0), names)
    owners = np.repeat(np.arange(len(names)), [len(own) for own in tested])
    rows = []
    for stage, scores in _stages(run, trained, [frame for own in tested for frame in own], workers):
        own = scores[np.arange(len(owners)), owners, None]
        ranks = (scores > own).sum(1) + ((scores == own).sum(1) - 1) / 2
        rows.append((stage, *(f"{(ranks < s * len(names)).mean():.1%}" for s in _SHARES)))
    say_table(("Right place among the first", *(f"{share:.0%}" for share in _SHARES)), rows)


def _stages(
    run: Run, trained: Sequence[list[Projected]], frames: Sequence[Projected], workers: Workers
) -> Iterator[tuple[str, NDArray[Any]]]:
    """Each with its (frames, places) scores, from every place's first signature."""
    stored = np.stack([place.signatures[0] for place in run.places])
    words, held = run.vocabulary.words(), stored[..., 2] < 0
    queries = np.stack([words.signature(frame, run.settings.assignments) for frame in frames])
    yield "Whole signatures", np.array([*similarities(queries, stored)])

    def by_signs(count: int, worth: NDArray[Any]) -> NDArray[np.float64]:
        mask = (1 << count) - 1
        sums = [
            (worth[_BITS[(own[:, 0] ^ stored[..., 0]) & mask]] * (held & (own[:, 2] < 0))).sum(1)
            for own in queries
        ]
        return np.asarray(np.array(sums) / np.sqrt(np.maximum(held.sum(1), 1)))

    yield (
        "Inverted file of 15 signs a word",
        by_signs(15, np.maximum(15 - 2 * np.arange(16), 0) ** 3),
    )
    yield "Lists by word and 8 signs, 9 probes", by_signs(8, np.array([3, 1, 0, 0, 0, 0, 0, 0, 0]))

    signs = np.unpackbits(stored.view(np.uint8), axis=2) * 2.0 - 1
    count = -(-len(stored) // _PLACES_IN_A_GROUP)
    flat = (signs * held[..., None]).reshape(len(stored), -1)
    flat /= np.maximum(np.linalg.norm(flat, axis=1, keepdims=True), 1)
    groups = KMeans(count, n_init=1, random_state=0).fit_predict(flat)
    members = [np.flatnonzero(groups == group).tolist() for group in range(count)]
    references, edges, ensemble = choose_references(
        [run.places[own[0]].keypoints for own in members],
        lambda group: [view for place in members[group] for view in trained[place]],
        run.vocabulary.background,
        FUSED,
        np.random.default_rng(0),
        workers,
    )
    measuring = References(references, 0, edges)
    votes = np.array([ensemble.vote(measuring.profiles(frame)).ravel() for frame in frames])
    yield "Trees that vote for groups of like places", votes[:, groups]
