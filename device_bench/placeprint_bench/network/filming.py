"""What a camera makes of a view: shade, things in the way, glare, blur, a tone curve and noise."""

import math

import torch
from torch import Tensor
from torch.nn import functional as F

from placeprint_bench.network.paint import clouds, uniform

_BLUR_REACH = 4


def _smoothed(picture: Tensor, factor: int) -> Tensor:
    small = F.avg_pool2d(F.avg_pool2d(picture, factor), 3, 1, 1, count_include_pad=False)
    return F.interpolate(small, picture.shape[2:], mode="bilinear")


def _shaken(picture: Tensor) -> Tensor:
    """Mostly sharp, and sometimes out of focus or smeared along a line."""
    steps = torch.arange(-_BLUR_REACH, _BLUR_REACH + 1, device=picture.device)
    angle, width = uniform(picture, 0, math.pi), 0.25 + 1.1 * uniform(picture, 0, 1) ** 5
    length = width + 2.5 * uniform(picture, 0, 1) ** 7
    along = (steps * angle.cos() + steps[:, None] * angle.sin()) / length
    across = (steps * angle.sin() - steps[:, None] * angle.cos()) / width
    weights = (-(along**2 + across**2) / 2).flatten(1).softmax(1).view_as(along)
    padded = F.pad(picture.transpose(0, 1), [_BLUR_REACH] * 4, "replicate")
    return F.conv2d(padded, weights, groups=len(picture)).transpose(0, 1)


def filmed(light: Tensor) -> tuple[Tensor, Tensor]:
    """Grey levels from 0 to 1, and where a part of another scene now covers the view."""
    light = light / light.clamp(min=1e-4).sqrt().mean((2, 3), keepdim=True) ** 2
    covered = clouds(light, 4) + 0.25 * clouds(light, 20) > uniform(light, 0.9, 4)
    light = torch.where(covered, light.roll(len(light) // 2 + 1, 0), light)
    dapple = (6 * (clouds(light, 5) + 0.5 * clouds(light, 24))).sigmoid()
    shade = clouds(light, 3) * uniform(light, 0, 0.6) + dapple * uniform(light, -3, 1.2).relu()
    light = light * (shade + uniform(light, -2.6, -0.7)).exp()
    light = light + (clouds(light, 20) - uniform(light, 2, 5)).relu() ** 2 * 8
    light = light + _smoothed(light, 8) * uniform(light, -0.2, 0.15).relu()
    # Phones lift the shadows of each part of the picture by itself.
    light = light * (0.15 / (_smoothed(light, 16) + 0.01)) ** uniform(light, -0.6, 0.5).relu()
    light = _shaken(light)
    light = light / (1 + light * uniform(light, 0, 1))
    picture = light.clamp(1e-4, 1) ** uniform(light, 0.4, 0.85)
    noise = torch.randn_like(light) * uniform(light, 0, 1) + clouds(light, 120) * uniform(
        light, 0, 1
    )
    picture = (picture + noise * (0.002 + 0.04 * uniform(light, 0, 1) ** 6)).clamp(0, 1)
    return picture, covered
