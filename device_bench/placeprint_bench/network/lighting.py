"""Lighting a scene: a sun or a lamp that throws shadows, the sky, further lamps, lit windows."""

import math
from typing import NamedTuple

import torch
from torch import Tensor

from placeprint_bench.network.rays import Hits, Placed, distances, dot, unit

_LAMPS = 4
_STEADY, _NIGHT = 0.35, 0.3
"""The shares of the scenes whose light does not change, and of the views by night."""


class Lights(NamedTuple):
    """Each starts with (views)."""

    lamps: Tensor
    """(lamps, 3): only the first throws shadows."""
    powers: Tensor
    """(lamps,)"""
    fading: Tensor
    """(lamps,): one over the distance at which each has lost most of its power."""
    overhead: Tensor
    """(1, 3): the side from which the diffuse light comes."""
    diffuse: Tensor
    change: Tensor
    """(2,): how much of the paint's two changes of tone applies."""
    glow: Tensor
    gloss: Tensor
    sky: Tensor


def draw_lights(start: Tensor, target: Tensor, outdoors: Tensor, views: int) -> Lights:
    """For a camera near `start`. Each scene has so many views in a row."""
    count, device = len(start), start.device

    def by_scene(values: Tensor) -> Tensor:
        return values[::views].repeat_interleave(views, 0)

    steady = by_scene(torch.rand(count, 1, device=device) < _STEADY)

    def drawn(number: int) -> Tensor:
        own = torch.rand(count, number, device=device)
        return torch.where(steady, by_scene(own), own)

    def vector(*values: float) -> Tensor:
        return torch.tensor(values, device=device)

    size, night = (target - start).norm(dim=1, keepdim=True), drawn(1) < _NIGHT
    around = (drawn(3 * _LAMPS).view(-1, _LAMPS, 3) - vector(0.5, 0, 0.5)) * vector(1.2, 0.25, 1.5)
    lamps = (start + target)[:, None] / 2 + size[..., None] * around
    powers, fading = 3 * drawn(_LAMPS) ** 2, (3 / size).expand(-1, _LAMPS)
    sunny, first = outdoors[:, None] & ~night, torch.arange(_LAMPS, device=device) == 0
    lamps[:, 0] = torch.where(sunny, 300 * (drawn(3) - vector(0.5, -0.1, 0.7)), lamps[:, 0])
    angle, change = 2 * math.pi * drawn(1), drawn(1) * torch.where(night, 0.8, 0.5)
    return Lights(
        lamps,
        powers * torch.where(sunny, 0.3 * first, 1),
        fading * ~sunny,
        (drawn(3) - vector(0.5, 0.2, 0.5))[:, None],
        torch.where(night, 0.15, 1),
        change * torch.cat([angle.cos(), angle.sin()], 1),
        night * 4 * drawn(1) ** 2,
        by_scene(6 * drawn(1) - 2).relu(),
        (torch.where(night, -3.5, 0.3) + 2 * drawn(1)).exp(),
    )


@torch.compile
def light_of(solids: Placed, lights: Lights, hits: Hits, paint: Tensor, eye: Tensor) -> Tensor:
    """(views, rays): what each hit sends to the eye. `paint` has the atlas's four values."""
    points, normals = hits.points, hits.normals
    received = lights.diffuse * dot(normals, lights.overhead).exp()
    for number in range(_LAMPS):
        to_lamp = lights.lamps[:, number, None] - points
        fading = dot(to_lamp, to_lamp) * lights.fading[:, number, None] ** 2
        falling = lights.powers[:, number, None] / (0.3 + fading)
        if number == 0:
            lifted = points + 2e-3 * hits.distance[..., None] * normals
            falling = falling * (distances(solids, lifted, to_lamp)[:, 1:].amin(1) > 1)
            halfway = unit(unit(to_lamp) + unit(eye[:, None] - points))
            shine = falling * dot(normals, halfway).relu() ** 60
        received = received + falling * dot(normals, unit(to_lamp)).relu()
    tone, first, second, glow = paint.unbind(2)
    tone = tone + lights.change[:, :1] * first + lights.change[:, 1:] * second
    return tone.exp() * received + lights.gloss * shine + lights.glow * glow
