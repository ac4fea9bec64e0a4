"""The network in floats, with weights that are rounded to the 4 bits that the engine holds."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

DIMENSIONS = 48
CELL, FIRST_CENTRE = 8, 1
"""Cells lie so many pixels apart, and the first is centred so far from the picture's edge."""
MOST_ACTIVE = 6
"""A layer's output is clipped here. The engine divides that range into 127 steps."""
LEVEL_STEPS = 16
"""Of the engine's input, in one unit of local contrast."""
_LEAST_CONTRAST = 0.02
_WEIGHT_STEP = 0.38
"""In standard deviations of one filter's weights."""


def levelled(picture: Tensor) -> Tensor:
    """Less its local mean, and over its local contrast. The engine's `level` does the same."""
    moments = F.avg_pool2d(torch.cat([picture, picture**2], 1), CELL)
    mean, squares = F.avg_pool2d(F.pad(moments, [1] * 4, "replicate"), 3, 1).chunk(2, 1)
    gain = 1 / ((squares - mean**2).relu().sqrt() + _LEAST_CONTRAST)
    smooth = F.interpolate(torch.cat([mean, gain], 1), scale_factor=CELL, mode="bilinear")
    limit = 63 / LEVEL_STEPS
    return ((picture - smooth[:, :1]) * smooth[:, 1:]).clamp(-limit, limit)


def rounded(values: Tensor, to: Tensor) -> Tensor:
    """`to`, with the gradient of `values`."""
    return values + (to - values).detach()


class Layer(nn.Module):
    def __init__(self, inputs: int, outputs: int, size: int = 3, stride: int = 1) -> None:
        super().__init__()
        self.weight = nn.Parameter(0.1 * torch.randn(outputs, inputs, size, size))
        self.norm = nn.BatchNorm2d(outputs)
        self.stride, self.padding = stride, min(size - 1, 1)

    def whole_weights(self) -> Tensor:
        """From -8 to 7. The normalization after them makes up for their scale."""
        spread = self.weight.square().mean((1, 2, 3), keepdim=True).sqrt()
        steps = (self.weight / (_WEIGHT_STEP * spread)).clamp(-8.49, 7.49)
        return rounded(steps, steps.round())

    def forward(self, values: Tensor) -> Tensor:
        sums: Tensor = self.norm(
            F.conv2d(values, self.whole_weights(), None, self.stride, self.padding)
        )
        return sums


class Network(nn.Module):
    """Layers down to a sixteenth of the picture's size, joined with those at an eighth."""

    def __init__(self) -> None:
        super().__init__()
        self.near = nn.ModuleList(
            [
                Layer(1, 16, 4, 2),
                Layer(16, 32, stride=2),
                Layer(32, 32),
                Layer(32, 64, stride=2),
                Layer(64, 64),
            ]
        )
        self.wide = nn.ModuleList([Layer(64, 96, stride=2), Layer(96, 96), Layer(96, 96)])
        self.head = Layer(64 + 96, 96, 1)
        self.last = Layer(96, DIMENSIONS + 1, 1)

    def forward(self, level: Tensor) -> tuple[Tensor, Tensor]:
        """Each cell's descriptor, at no fixed length, and the log-odds that it is matched."""
        near = level.contiguous(memory_format=torch.channels_last)
        for layer in self.near:
            near = F.hardtanh(layer(near), 0, MOST_ACTIVE)
        wide = near
        for layer in self.wide:
            wide = F.hardtanh(layer(wide), 0, MOST_ACTIVE)
        joined = torch.cat([near, _doubled(wide)[..., : near.shape[2], : near.shape[3]]], 1)
        out = self.last(F.hardtanh(self.head(joined), 0, MOST_ACTIVE))
        return out[:, :DIMENSIONS], out[:, DIMENSIONS]


def _doubled(values: Tensor) -> Tensor:
    """With the mean of its neighbours after each value, across and down."""
    for axis in 2, 3:
        count = values.shape[axis]
        following = torch.cat([values.narrow(axis, 1, count - 1), values.narrow(axis, -1, 1)], axis)
        values = torch.stack([values, (values + following) / 2], axis + 1).flatten(axis, axis + 1)
    return values
