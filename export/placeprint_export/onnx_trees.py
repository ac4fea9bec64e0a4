"""The boosted trees as one ONNX TreeEnsembleRegressor, through skl2onnx.

The classifier operator mislabels with one or two classes, and opset 5's TreeEnsemble allows one
target for each leaf, where ours vote for many places.
"""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from skl2onnx import convert_sklearn, update_registered_converter
from skl2onnx.common.data_types import FloatTensorType
from sklearn.base import BaseEstimator

from placeprint.forest import INPUT, OUTPUT
from placeprint_trainer.shortlist.ensemble import Ensemble

_ALIAS = "PlaceprintBoostedProfileTrees"


class BoostedProfileTrees(BaseEstimator):  # type: ignore[misc]
    """The ensemble in the guise of an estimator, which is what skl2onnx converts."""

    def __init__(self, ensemble: Ensemble, missing_at_most: Sequence[int]) -> None:
        self.ensemble = ensemble
        self.missing_at_most = missing_at_most


def pack_trees(
    ensemble: Ensemble,
    features: int,
    missing_at_most: Sequence[int] = (),
    doc: str = "",
    effort: int = 6,
) -> bytes:
    """The ONNX model, compressed: its protobuf is very repetitive.

    `missing_at_most` has, for each node of each tree, 1 if NaN goes the way of a low value.
    `effort` is zlib's level.
    """
    model = convert_sklearn(
        BoostedProfileTrees(ensemble, missing_at_most),
        doc_string=doc,
        name="placeprint",
        initial_types=[(INPUT, FloatTensorType([1, features]))],
        target_opset={"": 17, "ai.onnx.ml": 3},
    )
    del model.opset_import[:]  # skl2onnx lists the default domain twice, and no node uses it
    model.opset_import.add(domain="ai.onnx.ml", version=3)
    return zlib.compress(model.SerializeToString(), effort)


def _parse(scope: Any, model: BoostedProfileTrees, inputs: Any, custom_parsers: Any = None) -> Any:
    """Names the output here, since renaming it afterwards would add a second node."""
    operator = scope.declare_local_operator(_ALIAS, model)
    operator.inputs = inputs
    operator.outputs.append(scope.declare_local_variable(OUTPUT, FloatTensorType()))
    return operator.outputs


def _shape(operator: Any) -> None:
    operator.outputs[0].type = FloatTensorType([1, operator.raw_operator.ensemble.places])


def _convert(scope: Any, operator: Any, container: Any) -> None:
    ensemble: Ensemble = operator.raw_operator.ensemble
    trees = ensemble.trees
    feature, threshold, left, right = np.concatenate([tree.nodes for tree in trees]).T
    ids = np.concatenate([np.arange(len(tree.nodes)) for tree in trees])
    is_leaf = left == ids
    leaf, place, weight = np.concatenate([tree.votes for tree in trees]).T
    numbers = np.arange(len(trees))
    missing = [*operator.raw_operator.missing_at_most]
    container.add_node(
        "TreeEnsembleRegressor",
        operator.input_full_names,
        operator.output_full_names,
        op_domain="ai.onnx.ml",
        op_version=3,
        name=scope.get_unique_operator_name("trees"),
        n_targets=ensemble.places,
        nodes_treeids=numbers.repeat([len(tree.nodes) for tree in trees]).tolist(),
        nodes_nodeids=ids.tolist(),
        nodes_featureids=feature.tolist(),
        nodes_values=threshold.astype(float).tolist(),
        nodes_modes=np.where(is_leaf, "LEAF", "BRANCH_LEQ").tolist(),
        nodes_truenodeids=np.where(is_leaf, 0, left).tolist(),
        nodes_falsenodeids=np.where(is_leaf, 0, right).tolist(),
        target_treeids=numbers.repeat([len(tree.votes) for tree in trees]).tolist(),
        target_nodeids=leaf.tolist(),
        target_ids=place.tolist(),
        target_weights=weight.astype(float).tolist(),
        **({"nodes_missing_value_tracks_true": missing} if missing else {}),
    )


update_registered_converter(BoostedProfileTrees, _ALIAS, _shape, _convert, parser=_parse)
