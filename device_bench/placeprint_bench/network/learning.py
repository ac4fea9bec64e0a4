"""The training loop. Every scene is drawn anew, so none is seen twice."""

import itertools
from collections.abc import Callable, Iterator

import numpy as np
import torch
from joblib import Parallel, delayed
from torch import Tensor

from placeprint_bench.network.filming import filmed
from placeprint_bench.network.layers import Network, levelled
from placeprint_bench.network.loss import Truth, loss_of, truth_of
from placeprint_bench.network.sheets import KINDS, draw_sheet
from placeprint_bench.network.views import VIEWS, Renderer

_PAIRINGS = ((0, 1, 2, 3), (0, 2, 1, 3), (0, 3, 1, 2))
"""The ways to pair off a scene's views. Each is one step."""
_RATE, _DECAY, _WARM_UP = 6e-3, 0.05, 200

Batch = tuple[Tensor, Truth]


def draw_sheets(seed: int, count: int, device: torch.device) -> Tensor:
    """So many of each kind."""
    jobs = itertools.product([seed], range(len(KINDS)), range(count))
    sheets = np.stack(Parallel(n_jobs=-1)(delayed(draw_sheet)(*job) for job in jobs))
    return torch.from_numpy(sheets).to(device).unflatten(0, (len(KINDS), count))


def batches(renderer: Renderer, scenes: int) -> Iterator[Batch]:
    while True:
        views = renderer.render(scenes)
        firsts = VIEWS * torch.arange(scenes, device=views.eye.device)[:, None]
        for pairing in _PAIRINGS:
            rows = firsts + torch.tensor(pairing, device=firsts.device)
            pairs = views.take(rows.flatten())
            pictures, covered = filmed(pairs.light)
            yield levelled(pictures), truth_of(pairs, covered)


def learn(
    network: Network, source: Iterator[Batch], steps: int, report: Callable[[int, float], None]
) -> None:
    """`report` hears now and then of the step, and of the chance that a cell finds its spot."""
    fast = network.last.weight.is_cuda
    groups = [
        {"params": [own for own in network.parameters() if own.dim() > 1], "weight_decay": _DECAY},
        {"params": [own for own in network.parameters() if own.dim() == 1], "weight_decay": 0},
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)

    @torch.compile
    def judged(level: Tensor, truth: Truth) -> tuple[Tensor, Tensor]:
        with torch.autocast("cuda", torch.bfloat16, fast):
            return loss_of(*network(level), truth)

    chances = []
    for step, batch in zip(range(1, steps + 1), source, strict=False):
        for group in optimizer.param_groups:
            group["lr"] = _RATE * min(step / _WARM_UP, 1.5 * (1 - (step - 1) / steps), 1)
        loss, chance = judged(*batch)
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()
        chances.append(chance.detach())
        if step % 500 == 0 or step == steps:
            report(step, torch.stack(chances).mean().item())
            chances = []
    network.eval()
