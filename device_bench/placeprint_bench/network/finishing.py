"""From the trained network to whole numbers, and the codebook of its signatures."""

from collections.abc import Iterable

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from torch import Tensor
from torch.nn import functional as F

from placeprint_bench.network.layers import LEVEL_STEPS, MOST_ACTIVE, Layer, Network
from placeprint_bench.network.onnx_file import WholeLayer

_WORDS, _SAMPLED_CELLS = 256, 100
_CELL_LENGTH = 160
"""Of a descriptor in the engine."""
_ACTIVE_STEPS, _OUTPUT_STEPS = 127 / MOST_ACTIVE, 64


def _whole(layer: Layer, steps_in: float, zero: int, steps_out: float) -> WholeLayer:
    """An input x comes as `zero + steps_in * x`, and an output y leaves as `steps_out * y`."""
    norm, weights = layer.norm, layer.whole_weights()
    assert norm.running_mean is not None and norm.running_var is not None
    gain = steps_out * norm.weight / (norm.running_var + norm.eps).sqrt()
    factors = (gain / steps_in * 32768).round().clamp(-32767, 32767)
    offsets = steps_in * norm.running_mean + zero * weights.sum((1, 2, 3))
    biases = steps_out * norm.bias - offsets * factors / 32768

    def in_blocks(values: Tensor) -> NDArray[np.int64]:
        padding = [(0, -len(values) % 16), *[(0, 0)] * (values.dim() - 1)]
        return np.pad(values.detach().round().long().cpu().numpy(), padding)

    numbers = (in_blocks(own).astype(np.int16) for own in (factors, biases))
    return WholeLayer(in_blocks(weights), next(numbers), next(numbers), layer.stride)


def whole_layers(network: Network) -> list[WholeLayer]:
    first, *inner = (layer for layer in network.modules() if isinstance(layer, Layer))
    layers = [_whole(first, LEVEL_STEPS, 64, _ACTIVE_STEPS)]
    layers += [_whole(layer, _ACTIVE_STEPS, 0, _ACTIVE_STEPS) for layer in inner[:-1]]
    layers[-1] = layers[-1]._replace(joined=len(network.near) - 1)
    return [*layers, _whole(network.last, _ACTIVE_STEPS, 0, _OUTPUT_STEPS)]


@torch.no_grad()
def fit_codebook(network: Network, levels: Iterable[Tensor], seed: int) -> NDArray[np.int64]:
    """The means of clusters of good cells, in 4-bit codes."""
    rows = []
    for level in levels:
        descriptors, worth = network(level)
        odds = worth.flatten(1).sigmoid()
        chosen = torch.multinomial(odds, _SAMPLED_CELLS)[:, None].expand(
            -1, descriptors.shape[1], -1
        )
        rows.append(F.normalize(descriptors.flatten(2).gather(2, chosen)).mT.flatten(0, 1))
    means = KMeans(_WORDS, random_state=seed).fit(torch.cat(rows).cpu().numpy()).cluster_centers_
    return np.asarray(np.clip((means * _CELL_LENGTH + 64) // 8, 0, 15), np.int64)
