"""Boosted trees from examples, packed as a model stores them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier

from placeprint import _core
from placeprint_bench.scorer.examples import Examples
from placeprint_bench.scorer.trials import Trial
from placeprint_bench.scorer.weights import weights_of
from placeprint_export.onnx_trees import pack_trees
from placeprint_trainer.engine import in_steps
from placeprint_trainer.shortlist.ensemble import Ensemble, Tree

NAMES = np.array([*_core.MEASUREMENTS])
_TREES, _LEAVES, _RATE = 300, 14, 0.1
_EDGES, _STRANGERS = ("edge_", "rival_edge_", "cell_edges"), ("stranger_",)
_CELLS = ("cell", "rival_cell_")
_RARITY = ("evidence", "strong_", "coherent_", "over_strays", "rarity", "print", "rival_exclusive")
_OLDER_MODELS = {
    _CELLS: 0.35,
    (*_CELLS, *_EDGES, *_STRANGERS): 0.35,
    _EDGES: 0.05,
    (*_CELLS, *_EDGES, *_STRANGERS, *_RARITY): 0.08,
    ("signature_",): 0.08,
    _STRANGERS: 0.08,
}
"""The starts of the names that some models lack, and the share of the examples that are repeated
without them. In order: no room for the network; format 2; a photo with no room for its edge
map; format 1; trees alone; calibration, which comes before the strangers' evidence is known."""
_HOPELESS_KEPT = 0.1
"""Of the wrong candidates that were too weak to inspect. They are most rows, and teach least."""


class Table(NamedTuple):
    measurements: NDArray[np.float32]
    right: NDArray[np.bool_]
    weights: NDArray[np.float64]

    def rows(self, chosen: NDArray[np.bool_]) -> "Table":
        return Table(self.measurements[chosen], self.right[chosen], self.weights[chosen])


def table_of(measured: Sequence[tuple[Trial, Examples]]) -> Table:
    return Table(
        np.concatenate([examples.measurements for _, examples in measured]),
        np.concatenate([examples.right for _, examples in measured]),
        weights_of(measured),
    )


def _thinned(table: Table, rng: np.random.Generator) -> Table:
    hopeless = ~table.right & np.isnan(table.measurements[:, NAMES == "probes"][:, 0])
    kept = ~hopeless | (rng.random(len(hopeless)) < _HOPELESS_KEPT)
    weights = table.weights / np.where(hopeless, _HOPELESS_KEPT, 1)
    return table._replace(weights=weights).rows(kept)


def _with_older_models(table: Table, rng: np.random.Generator) -> Table:
    parts = [table]
    for lacking, share in _OLDER_MODELS.items():
        part = table.rows(rng.random(len(table.right)) < share)
        part.measurements[:, [name.startswith(lacking) for name in NAMES]] = np.nan
        parts.append(part)
    return Table(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def fit_trees(table: Table) -> HistGradientBoostingClassifier:
    rng = np.random.default_rng(0)
    table = _with_older_models(_thinned(table, rng), rng)
    trees = HistGradientBoostingClassifier(
        learning_rate=_RATE,
        max_iter=_TREES,
        max_leaf_nodes=_LEAVES,
        min_samples_leaf=60,
        l2_regularization=3,
        max_features=0.3,
        max_bins=96,
        monotonic_cst=[*_core.MEASUREMENTS.values()],
        early_stopping=False,
        random_state=0,
    )
    return trees.fit(in_steps(table.measurements), table.right, table.weights)


def pack_scorer(fitted: HistGradientBoostingClassifier) -> bytes:
    """scikit-learn has no public way to these trees' nodes. A test holds the result to its own."""
    trees, missing = [], []
    for number, (predictor,) in enumerate(fitted._predictors):
        nodes = predictor.nodes
        ids, leaf = np.arange(len(nodes)), nodes["is_leaf"] > 0
        # A split that only sets missing values apart has an infinite threshold.
        limit = (1 << 24) - 1
        thresholds = np.floor(nodes["num_threshold"].clip(-limit, limit))
        sides = (np.where(leaf, ids, nodes[side]) for side in ("left", "right"))
        values = nodes["value"][leaf] + (fitted._baseline_prediction.item() if number == 0 else 0)
        votes = ids[leaf], np.zeros(leaf.sum()), np.rint(values * _core.LOG_ODDS_STEPS)
        splits = np.column_stack([nodes["feature_idx"], thresholds, *sides])
        trees.append(Tree(splits.astype(np.int32), np.column_stack(votes).astype(np.int32)))
        missing += nodes["missing_go_to_left"].tolist()
    return pack_trees(Ensemble(trees, 1), len(NAMES), missing, " ".join(NAMES), effort=9)


def as_source(scorer: bytes) -> str:
    """The text of the core's `scorer.inc`."""
    lines = (",".join(map(str, scorer[at : at + 24])) + "," for at in range(0, len(scorer), 24))
    head = "// The engine's own scorer: ONNX in zlib. Written by `measure fit` (docs/method.md)."
    return "\n".join([head, *lines, ""])
