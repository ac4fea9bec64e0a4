"""Views of synthetic scenes, by ray casting: each from its own spot, and often in its own light."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from placeprint_bench.network import rays
from placeprint_bench.network.layouts import SOLIDS, Layout, Values, lay_out
from placeprint_bench.network.lighting import draw_lights, light_of
from placeprint_bench.network.paint import Atlas, clouds, uniform

VIEWS = 4
"""Of each scene."""
WIDTH, HEIGHT = 256, 192
_FINE_WIDTH, _FINE_HEIGHT = 384, 288
"""Rays, so that edges come out smooth."""


class Views(NamedTuple):
    """Each starts with (scenes * VIEWS), a scene's views together."""

    light: Tensor
    """(1, rows, columns): what reaches the camera."""
    points: Tensor
    """(3, rows, columns): what each ray met."""
    lasting: Tensor
    """(1, rows, columns): it is neither sky nor a passer-by."""
    eye: Tensor
    axes: Tensor
    """(3, 3): from a point less the eye to its depth times (x, y, 1), with x and y from -1 to 1."""

    def take(self, rows: Tensor) -> "Views":
        return Views(*(column[rows] for column in self))

    def reframed(self, mirrored: bool) -> "Views":
        """A part of each, a little turned and squeezed, at WIDTH and HEIGHT."""
        count, device = len(self.eye), self.eye.device
        zoom = uniform(self.axes, 0.68, 0.98)
        linear = zoom * (
            torch.eye(2, device=device) + 0.05 * torch.randn(count, 2, 2, device=device)
        )
        linear[:, :, 0] *= -1 if mirrored else 1
        window = torch.cat(
            [linear, (1 - zoom) * (2 * torch.rand(count, 2, 1, device=device) - 1)], 2
        )
        grid = F.affine_grid(window, [count, 1, HEIGHT, WIDTH], align_corners=False)
        light = F.grid_sample(self.light, grid, "bilinear", "reflection", align_corners=False)
        points, lasting = (
            F.grid_sample(values.float(), grid, "nearest", align_corners=False)
            for values in (self.points, self.lasting)
        )
        shifted = self.axes[:, :2] - window[..., 2:] * self.axes[:, 2:]
        axes = torch.cat([torch.linalg.inv_ex(linear)[0] @ shifted, self.axes[:, 2:]], 1)
        return Views(light, points, lasting > 0, self.eye, axes)


def _rotations(vectors: Tensor) -> Tensor:
    angle = vectors.norm(dim=-1)[..., None, None] + 1e-9
    eye = torch.eye(3, device=vectors.device)
    cross = torch.linalg.cross(vectors[..., None, :], eye.expand(*vectors.shape, 3)) / angle
    turns: Tensor = eye + angle.sin() * cross + (1 - angle.cos()) * cross @ cross
    return turns


class Renderer:
    def __init__(self, sheets: Tensor, rng: np.random.Generator) -> None:
        """`sheets` is (kinds, count, side, side), and lies on the device that does the work."""
        self._sheets, self._rng, self._device = sheets, rng, sheets.device

    def render(self, scenes: int) -> Views:
        layout = lay_out(self._rng, scenes)
        own = layout.solids
        reach, turns = self._each_view(own.reach), _rotations(self._each_view(own.turn))
        presence = self._each_view(own.presence)
        solids = rays.Placed(
            self._each_view(own.shape),
            self._each_view(own.centre),
            turns / reach[..., None],
            torch.rand_like(presence) < presence,
        )
        eye, axes, directions = self._cameras(layout)
        hits = rays.first_hits(solids, reach, eye, directions)
        slant = rays.dot(hits.normals, rays.unit(directions)).abs().clamp(min=0.05)
        blur = hits.distance * (2 / _FINE_WIDTH) / axes[:, :1].norm(dim=2) / slant.sqrt()
        outdoors = self._each_view(layout.outdoors)
        start, target = self._each_view(layout.eye), self._each_view(layout.target)
        lights = draw_lights(start, target, outdoors, VIEWS)
        light = light_of(solids, lights, hits, self._paint(layout, hits, blur), eye)

        def as_picture(values: Tensor) -> Tensor:
            return values.reshape(len(eye), _FINE_HEIGHT, _FINE_WIDTH, -1).permute(0, 3, 1, 2)

        light = as_picture(light)
        sky = as_picture(outdoors[:, None] & (hits.face >= SOLIDS) & (hits.face != rays.FLOOR))
        weather = (clouds(light, 5) + 0.4 * clouds(light, 20)) * uniform(light, -0.3, 0.5).relu()
        light = torch.where(sky, lights.sky[..., None, None] * weather.exp(), light)
        light = (light + F.avg_pool2d(light, 3, 1, 1, count_include_pad=False)) / 2
        lasting = ~sky & as_picture(F.pad(presence, (0, 6), value=1).gather(1, hits.face) == 1)
        return Views(light, as_picture(hits.points), lasting, eye, axes)

    def _each_view(self, values: Values) -> Tensor:
        tensor = torch.from_numpy(values).to(self._device)
        return (tensor.float() if tensor.is_floating_point() else tensor).repeat_interleave(
            VIEWS, 0
        )

    def _cameras(self, layout: Layout) -> tuple[Tensor, Tensor, Tensor]:
        """The eyes, the axes, and the direction of each ray."""
        rng, count = self._rng, len(layout.eye)
        boldness = self._each_view(rng.uniform(0.1, 1, (count, 1)))
        eye, target = self._each_view(layout.eye), self._each_view(layout.target)
        stray = (torch.rand_like(eye) * 2 - 1) * 1.4 * boldness
        eye = eye + stray * self._each_view(layout.freedom)
        ahead = F.normalize(F.normalize(target - eye) + 0.07 * torch.randn_like(eye))
        roll = torch.randn_like(boldness) * self._each_view(layout.roll)[:, None]
        up = torch.cat([roll.sin(), roll.cos(), 0 * roll], 1)
        right = F.normalize(torch.linalg.cross(up, ahead))
        down = torch.linalg.cross(right, ahead)
        zoom = (boldness**0.5 * uniform(boldness, -0.3, 0.3)).exp()
        focal = zoom * self._each_view(rng.uniform(1.1, 2.2, (count, 1)))
        axes = torch.stack([right * focal, down * focal * WIDTH / HEIGHT, ahead], 1)
        x, y = (
            torch.linspace(1 / side - 1, 1 - 1 / side, side, device=self._device)
            for side in (_FINE_WIDTH, _FINE_HEIGHT)
        )
        x, y = (at.reshape(1, -1, 1) for at in torch.meshgrid(x, y, indexing="xy"))
        back = axes / axes.square().sum(2, keepdim=True)
        return eye, axes, x * back[:, None, 0] + y * back[:, None, 1] + back[:, None, 2]

    def _paint(self, layout: Layout, hits: rays.Hits, blur: Tensor) -> Tensor:
        """The atlas's four values for each ray. Scenes draw on few sheets, and so share many."""
        rng, own = self._rng, layout.solids
        kinds, stock, *_ = self._sheets.shape
        count = min(stock, max(2, len(layout.eye) // 3))
        first = int(rng.integers(stock - count + 1))
        atlas = Atlas(self._sheets[:, first : first + count].flatten(0, 1))
        faces = np.r_[np.arange(SOLIDS), [0] * 6]
        size = len(layout.eye), len(faces)
        kind = own.sheet[:, faces]
        level = np.isin(np.arange(size[1]), (rays.FLOOR, rays.CEILING))
        kind[:, level] = rng.integers(kinds, size=(size[0], 2))
        table = [
            kind * count + rng.integers(count, size=size),
            own.span[:, faces],
            own.contrast[:, faces] * np.where(level, 0.5, 1),
            rng.normal(0, 0.6, size),
            *rng.random((2, *size)),
        ]
        views = torch.arange(len(blur), device=self._device)[:, None]
        found = self._each_view(np.stack(table, 2))[views, hits.face]
        sheet, span, contrast, tone = found[..., :4].unbind(2)
        paint = atlas.read(sheet, hits.on_face / span[..., None] + found[..., 4:], blur / span)
        paint = paint * contrast[..., None]
        paint[..., 0] += tone
        return paint
