"""The rows of each paper's tables, measured on one set."""

import functools
import warnings
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from placeprint_bench.papers import descriptor_graph
from placeprint_bench.papers.bag_of_words import BagOfWords
from placeprint_bench.papers.image_classifiers import classify, train_classifier
from placeprint_bench.papers.photo_set import Descriptors, Photos, answer_each
from placeprint_bench.papers.profiles import distance_profiles
from placeprint_bench.papers.samme import ProfileEnsemble, grow_tree, samme
from placeprint_bench.papers.voting import VotingClassifier, fit_reduction
from placeprint_trainer.parallel import Workers

KEPT = (100, 300, 1000)
"""Keypoints for each place."""
SCHEMES = ("per-place importance", "importance ratio", "random")
CLASSIFIERS = ("k-NN", "bag of words")
ALL = "all keypoints"

Row = dict[str, Any]
"""`table`, `method`, `accuracy` from 0 to 1 and `ms`, and what else the table needs."""


class ChinSuter(NamedTuple):
    rows: list[Row]
    profiles: NDArray[np.float32]
    """(training photos, bins), by the reference that boosting chose first."""


def chin_suter(train: Photos, test: Photos, places: int, workers: Workers) -> ChinSuter:
    """The five settings of their table 3."""
    classifiers = workers.map(
        "Boosting keypoints", lambda place: train_classifier(train, place), range(places)
    )
    candidates = np.concatenate([classifier.keypoints for classifier in classifiers])
    profiles = np.stack(
        workers.map(
            "Distance profiles",
            lambda photo: distance_profiles(candidates, photo),
            train.descriptors,
        ),
        1,
    )
    with warnings.catch_warnings():  # scikit-learn takes many classes for a regression target
        warnings.simplefilter("ignore", UserWarning)
        trees = workers.map(
            "Growing trees", lambda own: grow_tree(own, train.labels, places), list(profiles)
        )
    leaves = np.array([cart.tree_.apply(own) for cart, own in zip(trees, profiles, strict=True)])
    rounds = samme(leaves, train.labels, places)
    chosen = [round.tree for round in rounds]
    ensemble = ProfileEnsemble(
        candidates[chosen], [trees[i] for i in chosen], np.array([r.alpha for r in rounds])
    )

    def settle(shortlisted: bool, kd_tree: bool, photo: Descriptors) -> list[int]:
        among = ensemble.shortlist(photo) if shortlisted else range(places)
        return [classify(classifiers, among, photo, kd_tree)]

    settings: dict[str, Callable[[Descriptors], list[int]]] = {
        "Image classifiers": functools.partial(settle, False, False),
        "Image classifiers + kd-tree": functools.partial(settle, False, True),
        "Distance profiles (top 10% shortlist)": ensemble.shortlist,
        "Distance profiles + image classifiers": functools.partial(settle, True, False),
        "Distance profiles + image classifiers + kd-tree": functools.partial(settle, True, True),
    }
    rows = []
    for method, answer in settings.items():
        answers, ms = answer_each(method, answer, test.descriptors, workers)
        accuracy = float(
            np.mean([label in given for label, given in zip(test.labels, answers, strict=True)])
        )
        rows.append({"table": "Chin and Suter", "method": method, "accuracy": accuracy, "ms": ms})
    rows[2]["distinct_references"] = len(set(chosen))
    return ChinSuter(rows, profiles[chosen[0]])


def gao_lim(train: Photos, test: Photos, places: int, workers: Workers) -> list[Row]:
    """Accuracy against keypoints kept: their figure 1 and table 1, with random selection too."""
    reduce = fit_reduction(train)
    train, test = reduce(train), reduce(test)

    def measure(job: tuple[str, str, int | None, list[Descriptors]]) -> Row:
        name, scheme, kept, selected = job
        classifier = VotingClassifier(selected) if name == "k-NN" else BagOfWords(selected, train)
        answers, ms = answer_each("", classifier, test.descriptors, Workers(threads=1))
        return {
            "table": "Gao and Lim",
            "method": f"{name}, {scheme}" + (f", {kept} per place" if kept else ""),
            "accuracy": float(np.mean(test.labels == answers)),
            "ms": ms,
            "classifier": name,
            "selection": scheme,
            "kept": kept,
        }

    selections = list(_selections([train.pooled(place) for place in range(places)], workers))
    return workers.map(
        "k-NN and bag of words", measure, [(name, *s) for name in CLASSIFIERS for s in selections]
    )


def _selections(
    pools: list[Descriptors], workers: Workers
) -> Iterator[tuple[str, int | None, list[Descriptors]]]:
    overall, *own = workers.map(
        "PageRank", descriptor_graph.importance, [np.concatenate(pools), *pools]
    )
    rng = np.random.default_rng(0)
    worths = (
        own,
        descriptor_graph.importance_ratios(own, overall),
        [rng.random(len(pool)) for pool in pools],
    )
    for scheme, worth in zip(SCHEMES, worths, strict=True):
        for kept in KEPT:
            yield (
                scheme,
                kept,
                [descriptor_graph.select(p, w, kept) for p, w in zip(pools, worth, strict=True)],
            )
    yield ALL, None, pools
