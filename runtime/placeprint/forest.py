"""The boosted trees, run by onnxruntime."""

import os
import zlib

import numpy as np
from numpy.typing import NDArray

from placeprint.onnx_check import check_ensemble

# Before the import: onnxruntime otherwise sends telemetry, and placeprint never uses the network.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

INPUT, OUTPUT = "profiles", "votes"
MAX_UNPACKED = 1 << 28
_MAX_GROWTH = 200
"""Real ensembles unpack to about ten times their size, and the most repetitive to fifty."""


def unpack_trees(packed: NDArray[np.uint8]) -> bytes:
    """The ONNX model. Raises ValueError if it is damaged or would unpack to too much."""
    stream = zlib.decompressobj()
    try:
        onnx = stream.decompress(packed.data, min(MAX_UNPACKED, _MAX_GROWTH * packed.size + 4096))
    except zlib.error as error:
        raise ValueError("the trees cannot be unpacked") from error
    if not stream.eof:
        raise ValueError("the trees are cut short, or unpack to more than their limit")
    return onnx


class Forest:
    def __init__(self, packed: NDArray[np.uint8], features: int, places: int) -> None:
        """Raises ValueError unless the trees turn `features` numbers into a vote for each place."""
        onnx = unpack_trees(packed)
        check_ensemble(onnx, places)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(
                onnx, options, providers=["CPUExecutionProvider"], enable_fallback=0
            )
            votes = self(np.zeros((1, features), np.float32))
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise ValueError("onnxruntime refuses the trees") from error
        if votes.shape != (places,) or votes.dtype != np.float32:
            raise ValueError("the trees do not fit the places")

    def __call__(self, profiles: NDArray[np.float32]) -> NDArray[np.float32]:
        """(1, features) to (places,): whole numbers."""
        votes: NDArray[np.float32] = self._session.run([OUTPUT], {INPUT: profiles})[0][0]
        return votes
