"""The boosted trees, run for the engine by onnxruntime where that is installed."""

import importlib.util
import os

import numpy as np
from numpy.typing import NDArray

# Before the import: onnxruntime otherwise sends telemetry, and placeprint never uses the network.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

INPUT, OUTPUT = "profiles", "votes"


class Forest:
    def __init__(self, onnx: bytes) -> None:
        """`onnx` has passed the engine's checks. Raises ValueError if onnxruntime refuses it."""
        import onnxruntime  # only now, since trees with no weight are never run

        onnxruntime.disable_telemetry_events()  # those of Windows, which the variable leaves on
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(
                onnx, options, providers=["CPUExecutionProvider"], enable_fallback=0
            )
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise ValueError("onnxruntime refuses the trees") from error

    def __call__(self, profiles: NDArray[np.float32]) -> NDArray[np.float32]:
        """(1, features) to (places,): whole numbers."""
        try:
            votes: NDArray[np.float32] = self._session.run([OUTPUT], {INPUT: profiles})[0][0]
        except Exception as error:
            raise ValueError("onnxruntime cannot run the trees") from error
        return votes


def forest_of(onnx: bytes | None) -> Forest | None:
    """None if the engine is to walk the trees itself, which gives the same votes."""
    return Forest(onnx) if onnx and importlib.util.find_spec("onnxruntime") else None
