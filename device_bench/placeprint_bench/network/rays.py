"""Where rays meet the solids of a scene."""

from typing import NamedTuple

import torch
from torch import Tensor

from placeprint_bench.network.layouts import BOX, BUSH, CYLINDER, SOLIDS

FAR = 1e6
FLOOR, CEILING = SOLIDS + 2, SOLIDS + 3
"""Among the faces of `Hits`."""


class Placed(NamedTuple):
    """Each starts with (views, solids)."""

    shape: Tensor
    centre: Tensor
    to_unit: Tensor
    """A matrix, from metres about the centre to a frame in which the solid reaches from -1 to 1."""
    present: Tensor


def _crossing(start: Tensor, step: Tensor) -> tuple[Tensor, Tensor]:
    """When a ray enters and leaves the slab from -1 to 1."""
    rate = 1 / torch.where(step.abs() < 1e-9, 1e-9, step)
    return -start * rate - rate.abs(), -start * rate + rate.abs()


def _wave(turns: Tensor) -> Tensor:
    return 4 * (turns - turns.round()).abs() - 1


def distances(solids: Placed, origins: Tensor, directions: Tensor) -> Tensor:
    """(views, solids, rays): the multiple of its direction at which a ray meets a solid, or FAR.

    Rays are (views, rays, 3). They meet a solid from outside, but the first solid from within.
    """

    def in_unit_frame(vectors: list[Tensor]) -> list[Tensor]:
        rows = solids.to_unit[..., None].unbind(2)
        return [sum(row[:, :, n] * vectors[n] for n in range(3)) for row in rows]  # type: ignore[misc]

    x, y, z = in_unit_frame(
        [origins[:, None, :, n] - solids.centre[..., n, None] for n in range(3)]
    )
    dx, dy, dz = in_unit_frame([directions[:, None, :, n] for n in range(3)])
    shape = solids.shape[..., None]
    slabs = _crossing(x, dx), _crossing(y, dy), _crossing(z, dz)
    enters = slabs[0][0].maximum(slabs[1][0]).maximum(slabs[2][0])
    leaves = slabs[0][1].minimum(slabs[1][1]).minimum(slabs[2][1])

    # A round solid is the part of its box that lies within a sphere, or within an upright tube.
    round_in_y = shape != CYLINDER
    speed = dx * dx + dy * dy * round_in_y + dz * dz + 1e-12
    nearest = -(x * dx + y * dy * round_in_y + z * dz) / speed
    depth = 1 - (x + nearest * dx) ** 2 - (y + nearest * dy) ** 2 * round_in_y
    depth = depth - (z + nearest * dz) ** 2
    half = (depth.relu() / speed).sqrt()
    enters = torch.where(shape == BOX, enters, enters.maximum(nearest - half))
    leaves = torch.where(shape == BOX, leaves, leaves.minimum(nearest + half))

    # A bush is a ball with a ragged rim.
    u, v, w = x + enters * dx, y + enters * dy, z + enters * dz
    ragged = _wave(u + _wave(0.8 * v) / 2 + 0.6 * w) + _wave(3.7 * v + _wave(3 * u + 1.4 * w) / 3)
    met = (enters > 0) & (enters < leaves) & solids.present[..., None]
    met = met & ((shape != BUSH) | (depth > 0.35 + 0.25 * ragged))
    first = torch.arange(shape.shape[1], device=shape.device)[:, None] == 0
    return torch.where(first, leaves, torch.where(met, enters, FAR))


def dot(a: Tensor, b: Tensor) -> Tensor:
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1] + a[..., 2] * b[..., 2]


def unit(vectors: Tensor) -> Tensor:
    return vectors * (dot(vectors, vectors)[..., None] + 1e-12).rsqrt()


class Hits(NamedTuple):
    """Each starts with (views, rays)."""

    distance: Tensor
    points: Tensor
    normals: Tensor
    face: Tensor
    """The solid's number. The six sides of the first come after all solids."""
    on_face: Tensor
    """(2,): the position there, in metres."""


@torch.compile
def first_hits(solids: Placed, reach: Tensor, eye: Tensor, directions: Tensor) -> Hits:
    # The solid's number rides in the low bits, since a plain minimum is far faster than its index.
    numbers = torch.arange(SOLIDS, device=eye.device, dtype=torch.int32)[:, None]
    nearest = (distances(solids, eye[:, None], directions).view(torch.int32) & ~63 | numbers).amin(
        1
    )
    distance, solid = nearest.view(torch.float32), (nearest & 63).long()
    points = eye[:, None] + distance[..., None] * directions
    met = torch.arange(len(eye), device=eye.device)[:, None], solid
    to_unit, shape = solids.to_unit[met], solids.shape[met][..., None]
    within = dot(to_unit, (points - solids.centre[met])[..., None, :])
    outermost, axis = within.abs().max(2, keepdim=True)
    axes = torch.arange(3, device=eye.device)
    flat = (shape == BOX) | ((shape == CYLINDER) & (axis == 1) & (outermost > 0.999))
    outwards = within * torch.where(flat, axes == axis, (shape != CYLINDER) | (axes != 1))
    normals = unit(dot(to_unit.transpose(2, 3), outwards[..., None, :]))

    x, y, z = (within * reach[met]).unbind(2)
    level = (flat & (axis == 1))[..., 0]
    side = (2 * axis + (within.gather(2, axis) > 0))[..., 0]
    return Hits(
        distance,
        points,
        torch.where(solid[..., None] == 0, -normals, normals),
        torch.where(solid == 0, SOLIDS + side, solid),
        torch.stack([torch.where(level, x, x + z), torch.where(level, z, -y)], 2),
    )
