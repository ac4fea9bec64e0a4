"""Synthetic pictures of nothing in particular: clutter, strangers and generic keypoints."""

import cv2
import numpy as np

from placeprint.pictures.frames import Pixels


def texture(rng: np.random.Generator, width: int, height: int, shapes: int = 500) -> Pixels:
    """Overlapping boxes, discs, bars and rows of windows, with sizes spread as in real scenes."""
    picture = np.full((height, width), rng.integers(60, 200), np.uint8)
    level = rng.random() < 0.6  # built things line up, grown things do not
    for size in np.sort(np.minimum(5 / rng.random(shapes) ** 0.75, 200))[::-1]:
        kind, x, y, aspect, turn, grey = rng.random(6)
        centre, colour = np.array([x * width, y * height]), (float(grey * 255),)
        sides = np.array([size * (0.5 + 2 * aspect), size * (0.15 if kind < 0.15 else 1.5)])
        degrees = 90 * round(turn) if level else 360 * turn
        if kind > 0.75:
            cv2.ellipse(picture, (tuple(centre), tuple(sides), degrees), colour, -1, cv2.LINE_AA)
            continue
        for repeat in range(4 if kind > 0.68 else 1):
            box = (tuple(centre + np.array([repeat * 1.6 * sides.max(), 0])), tuple(sides), degrees)
            cv2.fillConvexPoly(picture, cv2.boxPoints(box).astype(np.int32), colour, cv2.LINE_AA)
    grain = rng.normal(0, 7, (height // 3 + 1, width // 3 + 1)).astype(np.float32)
    rough = cv2.GaussianBlur(picture + cv2.resize(grain, (width, height)), (0, 0), 0.8)
    return np.clip(rough, 0, 255).astype(np.uint8)
