"""The loss: a cell must find its own spot in a second view, among that view's cells and others'."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from placeprint_bench.network.layers import CELL, DIMENSIONS, FIRST_CENTRE, rounded
from placeprint_bench.network.views import HEIGHT, WIDTH, Views

_TEMPERATURE = 0.07
_STRANGERS = 2048
"""The most cells of other scenes, among which the right one has to be found."""
_SAME_SPOT = 1.5
"""Cells that are nearer than this to the right spot, in cells, are no rivals."""
_LEAST_WEIGHT = 0.3
"""Of a cell that the network rates as hopeless. Only the best cells are ever matched."""
_STORED_STEP = 1.04 / DIMENSIONS**0.5
"""Between the four values that a stored descriptor can have, at a length of 1."""


class Truth(NamedTuple):
    """For each cell of each view. Views 2n and 2n + 1 show one scene."""

    at: Tensor
    """(views, cells, 2): where it lies in the other view, in cells."""
    seen: Tensor
    """(views, cells): the other view shows it."""
    passing: Tensor
    """(views, cells): it shows the sky or a passer-by."""


def _partners(values: Tensor) -> Tensor:
    return values.reshape(-1, 2, *values.shape[1:]).flip(1).flatten(0, 1)


def _centres(device: torch.device) -> Tensor:
    """(cells, 2), in cells."""
    x, y = (torch.arange(side // CELL, device=device).float() for side in (WIDTH, HEIGHT))
    return torch.stack(torch.meshgrid(x, y, indexing="xy"), 2).flatten(0, 1)


def _read(pictures: Tensor, at: Tensor, mode: str) -> Tensor:
    """(views, cells, channels), at positions from -1 to 1."""
    found = F.grid_sample(pictures, at[:, None], mode, "border", align_corners=False)
    return found[:, :, 0].transpose(1, 2)


def truth_of(views: Views, covered: Tensor) -> Truth:
    half = torch.tensor([WIDTH / 2, HEIGHT / 2], device=covered.device)
    own = ((_centres(covered.device) * CELL + FIRST_CENTRE) / half - 1).expand(len(covered), -1, -1)

    def lasting(at: Tensor) -> Tensor:
        shown = _read(views.lasting.float(), at, "nearest") - _read(covered.float(), at, "nearest")
        return shown[..., 0] > 0

    points = _partners(_read(views.points, own, "nearest"))
    ahead = ((points - views.eye[:, None])[:, :, None] * views.axes[:, None]).sum(3)
    at, depth = ahead[..., :2] / ahead[..., 2:].clamp(min=1e-3), ahead[..., 2]
    # On an outline, the ray may just miss the point. It is hidden only by what is well before it.
    met = ((_read(views.points, at, "nearest") - views.eye[:, None]) * views.axes[:, 2:]).sum(2)
    seen = (at.abs() < 0.98).all(2) & (depth > 0) & (met > 0.9 * depth) & lasting(at)
    cells = ((at + 1) * half - FIRST_CENTRE) / CELL
    return Truth(_partners(cells), _partners(seen) & lasting(own), ~lasting(own))


def _as_stored(descriptors: Tensor) -> Tensor:
    levels = (descriptors / _STORED_STEP).floor().clamp(-2, 1) + 0.5
    return F.normalize(rounded(descriptors, levels * _STORED_STEP), dim=2)


def loss_of(descriptors: Tensor, worth: Tensor, truth: Truth) -> tuple[Tensor, Tensor]:
    """And the mean chance with which a cell finds its spot."""
    descriptors, worth = descriptors.float(), worth.float().flatten(1)
    count, _, rows, columns = descriptors.shape
    size = torch.tensor([columns, rows], device=worth.device)
    right = _read(_partners(descriptors), (2 * truth.at + 1) / size - 1, "bilinear")
    cells = F.normalize(descriptors.flatten(2).transpose(1, 2), dim=2)
    own = _as_stored(cells) / _TEMPERATURE
    found = (own * F.normalize(right, dim=2)).sum(2)

    near = (truth.at[:, :, None] - _centres(worth.device)).square().sum(3) < _SAME_SPOT**2
    rivals = (own @ _partners(cells).transpose(1, 2)).float().masked_fill(near, -100)
    # Strangers are drawn by their worth, as a model stores them.
    odds = worth.detach().sigmoid().flatten()
    chosen = (
        (odds / torch.empty_like(odds).exponential_())
        .topk(min(_STRANGERS, len(odds) // 16))
        .indices
    )
    scene = torch.arange(count, device=worth.device)[:, None, None] // 2
    strangers = (own @ cells.flatten(0, 1)[chosen].T).float()
    strangers = strangers.masked_fill(chosen // (2 * rows * columns) == scene, -100)
    log_chance = found - (found.exp() + rivals.exp().sum(2) + strangers.exp().sum(2)).log()

    chance = log_chance.detach().exp() * truth.seen
    weights = truth.seen * (_LEAST_WEIGHT + worth.detach().sigmoid())
    rated = truth.seen | truth.passing
    rating = F.binary_cross_entropy_with_logits(worth, chance, reduction="none") * rated
    loss = rating.sum() / (1 + rated.sum()) - (log_chance * weights).sum() / (1 + weights.sum())
    return loss, chance.sum() / (1 + truth.seen.sum())
