"""The boosted trees as one ONNX TreeEnsembleRegressor.

The classifier operator mislabels with one or two classes, and opset 5's TreeEnsemble allows one
target for each leaf, where ours vote for many places.
"""

import zlib
from collections.abc import Sequence

import numpy as np
from onnx import TensorProto, helper

from placeprint.forest import INPUT, OUTPUT
from placeprint_trainer.shortlist.ensemble import Ensemble

_DOMAIN, _OPSET, _IR_VERSION = "ai.onnx.ml", 3, 8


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
    trees = ensemble.trees
    feature, threshold, left, right = np.concatenate([tree.nodes for tree in trees]).T
    ids = np.concatenate([np.arange(len(tree.nodes)) for tree in trees])
    is_leaf = left == ids
    leaf, place, weight = np.concatenate([tree.votes for tree in trees]).T
    numbers = np.arange(len(trees))
    node = helper.make_node(
        "TreeEnsembleRegressor",
        [INPUT],
        [OUTPUT],
        name="trees",
        domain=_DOMAIN,
        n_targets=ensemble.places,
        nodes_treeids=numbers.repeat([len(tree.nodes) for tree in trees]).tolist(),
        nodes_nodeids=ids.tolist(),
        nodes_featureids=feature.tolist(),
        nodes_values=threshold.astype(float).tolist(),
        nodes_modes=np.where(is_leaf, "LEAF", "BRANCH_LEQ").tolist(),
        nodes_truenodeids=np.where(is_leaf, 0, left).tolist(),
        nodes_falsenodeids=np.where(is_leaf, 0, right).tolist(),
        nodes_missing_value_tracks_true=[*missing_at_most] or None,
        target_treeids=numbers.repeat([len(tree.votes) for tree in trees]).tolist(),
        target_nodeids=leaf.tolist(),
        target_ids=place.tolist(),
        target_weights=weight.astype(float).tolist(),
    )
    profiles, votes = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, count])
        for name, count in ((INPUT, features), (OUTPUT, ensemble.places))
    )
    model = helper.make_model(
        helper.make_graph([node], "placeprint", [profiles], [votes]),
        ir_version=_IR_VERSION,
        opset_imports=[helper.make_opsetid(_DOMAIN, _OPSET)],
        doc_string=doc,
    )
    return zlib.compress(model.SerializeToString(), effort)
