"""Giving sheets their tones, and reading them at any scale."""

import torch
from torch import Tensor
from torch.nn import functional as F

from placeprint_bench.network.sheets import SIDE, SURFACES

_LEVELS = 6
"""Of a sheet, each half as large as the one before."""


def clouds(like: Tensor, cells: int) -> Tensor:
    """Smooth noise with so many bumps across, in the shape (n, 1, height, width) of `like`."""
    coarse = torch.randn(len(like), 1, cells + 2, cells + 2, device=like.device)
    if 6 * cells < like.shape[2]:  # bicubic is slow, and only wide bumps show their corners
        coarse = F.interpolate(coarse, scale_factor=3, mode="bicubic")
    return F.interpolate(coarse, like.shape[2:], mode="bilinear")


def uniform(like: Tensor, low: float, high: float) -> Tensor:
    """One number for each row of `like`."""
    shape = len(like), *[1] * (like.dim() - 1)
    return low + (high - low) * torch.rand(shape, device=like.device)


class Atlas:
    """Painted sheets, one below the other, each with its smaller copies to its right.

    A pixel has four values: the logarithm of its tone, two ways in which another light changes
    that, and how much it glows by night.
    """

    def __init__(self, sheets: Tensor) -> None:
        surfaces = sheets[:, None].long()
        tables = torch.randn(len(sheets), 8, SURFACES, device=sheets.device)
        tables[:, 3] = tables[:, 3] > 1.2
        tables[:, 3, 0] = 0
        values = tables.gather(2, surfaces.flatten(2).expand(-1, 8, -1)).view(-1, 8, SIDE, SIDE)
        grain = sum(
            clouds(surfaces, cells) * (values[:, 4 + n, None] - 0.2).relu()
            for n, cells in enumerate((12, 40, 100, 240))
        )
        values[:, :1] = values[:, :1] * uniform(values, 0.5, 1.1) + grain * uniform(values, 0, 0.45)
        levels = [values[:, :4]]
        while len(levels) < _LEVELS:
            levels.append(F.avg_pool2d(levels[-1], 2))
        tiles = torch.zeros(len(sheets), 4, SIDE, 2 * SIDE, device=sheets.device)
        for level in levels:
            side = level.shape[2]
            tiles[..., :side, 2 * (SIDE - side) : 2 * SIDE - side] = level
        self._count, self._pixels = len(sheets), tiles.transpose(0, 1).flatten(1, 2)[None]

    def read(self, sheet: Tensor, at: Tensor, blur: Tensor) -> Tensor:
        """(views, rays, 4). Both `at` (views, rays, 2) and the width `blur` are in sheets."""
        side = SIDE / 2 ** (blur * SIDE).log2().round().clamp(0, _LEVELS - 1)
        x, y = (0.5 + (side - 1) * own for own in (at % 1).unbind(2))
        grid = torch.stack([(x + 2 * (SIDE - side)) / 2, (y + SIDE * sheet) / self._count], 2)
        found = F.grid_sample(self._pixels, grid[None] * (2 / SIDE) - 1, align_corners=False)
        return found[0].permute(1, 2, 0)
