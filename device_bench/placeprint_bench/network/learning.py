"""The training loop, on a pool of scenes that is renewed all the time."""

import itertools
from collections.abc import Callable, Iterator

import numpy as np
import torch
from joblib import Parallel, delayed
from torch import Tensor
from torch.nn import functional as F

from placeprint_bench.network.filming import filmed
from placeprint_bench.network.layers import Network, levelled
from placeprint_bench.network.loss import Truth, loss_of, truth_of
from placeprint_bench.network.sheets import KINDS, draw_sheet
from placeprint_bench.network.views import VIEWS, Renderer, Views

_POOLED = 100
"""Renderings, from which each step picks its scenes."""
_RATE, _FILTER_RATE, _MOMENTUM, _WARM_UP = 6e-3, 0.02, 0.95, 50

Batch = tuple[Tensor, Truth]


def draw_sheets(seed: int, count: int, device: torch.device) -> Tensor:
    """So many of each kind."""
    jobs = itertools.product([seed], range(len(KINDS)), range(count))
    sheets = np.stack(Parallel(n_jobs=-1)(delayed(draw_sheet)(*job) for job in jobs))
    return torch.from_numpy(sheets).to(device).view(len(KINDS), count, *sheets.shape[1:])


def batches(renderer: Renderer, pairs: int, repeats: int) -> Iterator[Batch]:
    """Two views each of so many scenes. A scene is filmed anew for about `repeats` steps."""
    fresh = max(1, pairs // 2)
    first = renderer.render(fresh)
    pool = Views(*(column.new_empty(_POOLED * len(column), *column.shape[1:]) for column in first))
    device, scenes = first.eye.device, 0
    for number in itertools.count():
        start = number % _POOLED * fresh * VIEWS
        for column, new in zip(pool, renderer.render(fresh) if number else first, strict=True):
            column[start : start + fresh * VIEWS] = new
        scenes = min(scenes + fresh, _POOLED * fresh)
        for step in range(max(1, repeats * fresh // pairs) * (scenes >= pairs)):
            two = torch.rand(pairs, VIEWS, device=device).argsort(1)[:, :2]
            chosen = torch.randperm(scenes, device=device)[:pairs, None]
            views = pool.take((VIEWS * chosen + two).flatten()).reframed(step % 2 > 0)
            pictures, covered = filmed(views.light)
            yield levelled(pictures), truth_of(views, covered)


@torch.no_grad()
def _muon_step(weights: Tensor, momentum: Tensor, rate: float) -> None:
    """Muon (Jordan et al., 2024): a step along the orthogonalized momentum, of `rate` times the
    weights' own size. PyTorch's takes no filters, and uses a number format that few processors
    have.
    """
    assert weights.grad is not None
    momentum.lerp_(weights.grad, 1 - _MOMENTUM)
    step = weights.grad.lerp(momentum, _MOMENTUM).flatten(1)
    step = step / (step.norm() + 1e-12)
    for _ in range(5):
        gram = step @ step.T
        step = torch.addmm(
            step, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), step, beta=3.4445
        )
    weights.copy_(F.normalize(F.normalize(weights.flatten(1)) - rate * step).view_as(weights))


def learn(
    network: Network, source: Iterator[Batch], steps: int, report: Callable[[int, float], None]
) -> None:
    """`report` hears now and then of the step, and of the chance that a cell finds its spot."""
    fast = network.last.weight.is_cuda
    filters = [own for own in network.parameters() if own.dim() > 1]
    momenta = [torch.zeros_like(own) for own in filters]
    optimizer = torch.optim.Adam(
        [own for own in network.parameters() if own.dim() == 1], fused=True
    )

    @torch.compile
    def judged(level: Tensor, truth: Truth) -> tuple[Tensor, Tensor]:
        with torch.autocast("cuda", torch.bfloat16, fast):
            descriptors, worth = network(level)
            return loss_of(descriptors, worth, truth)

    chances = []
    for step, batch in zip(range(1, steps + 1), source, strict=False):
        share = min(step / _WARM_UP, 1.25 * (1 - (step - 1) / steps), 1)
        optimizer.param_groups[0]["lr"] = _RATE * share
        # Only here: the scenes' geometry needs all its digits.
        torch.set_float32_matmul_precision("medium")
        loss, chance = judged(*batch)
        network.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()
        for weights, momentum in zip(filters, momenta, strict=True):
            _muon_step(weights, momentum, _FILTER_RATE * share)
        torch.set_float32_matmul_precision("highest")
        chances.append(chance.detach())
        if step % 500 == 0 or step == steps:
            report(step, torch.stack(chances).mean().item())
            chances = []
    network.eval()
