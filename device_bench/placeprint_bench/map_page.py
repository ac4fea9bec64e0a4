"""The page of `map --report`: keyframes against time, and some of the loops side by side."""

from pathlib import Path

import cv2
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from placeprint.map import MapSighting
from placeprint.pictures.frames import Pixels
from placeprint_bench.page import Page

_WIDTH = 400
_PAIRS = 12
_LINES = 30
_MOST_PICTURES = 5000
"""Of keyframes, at about 15 kB each. A map holds no pixels, so they are kept here."""
_INK = (120, 220, 40)

Shrunk = tuple[bytes, float]
"""A frame as a JPEG, and its zoom."""


class WalkRecord:
    def __init__(self) -> None:
        self._keyframes: list[tuple[float, int]] = []
        self._loops: list[tuple[float, int]] = []
        self._pictures: dict[int, Shrunk] = {}
        self._samples: list[tuple[Shrunk, MapSighting]] = []
        self._stride = 1

    def add(self, frame: Pixels, seen: MapSighting) -> None:
        """A frame is grey or BGR."""
        if seen.keyframe is not None:
            self._keyframes.append((seen.seconds, seen.keyframe))
            if len(self._pictures) < _MOST_PICTURES:
                self._pictures[seen.keyframe] = _shrunk(frame)
        if seen.loop is None:
            return
        if len(self._loops) % self._stride == 0:
            self._samples.append((_shrunk(frame), seen))
            if len(self._samples) > _PAIRS:  # they stay evenly spread, however long the walk
                self._samples, self._stride = self._samples[::2], 2 * self._stride
        self._loops.append((seen.seconds, seen.loop.keyframe))

    def write(self, path: Path, source: str, summary: str) -> None:
        page = Page(f"A map of {source}")
        page.paragraph(summary)
        figure = Figure(figsize=(9, 4.5), layout="constrained")
        axes = figure.subplots()
        for points, label in (self._keyframes, "Added"), (self._loops, "Seen again"):
            axes.plot(*np.reshape(points, (-1, 2)).T, ".", markersize=4, label=label)
        axes.set(xlabel="Seconds", ylabel="Keyframe")
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
        axes.legend()
        page.chart(figure, "Keyframes against time, as they were added and as they were seen again")
        if self._samples:
            page.heading("Some of the loops")
            page.paragraph(
                "The frame is on top, and its keyframe below. A map holds no pixels, so a keyframe "
                "from an earlier walk shows only its points."
            )
        for picture, seen in self._samples:
            assert seen.loop is not None
            caption = f"At {seen.seconds:.1f} s: keyframe {seen.loop.keyframe}"
            details = f"Confidence {seen.loop.confidence:.2f}, {len(seen.loop.points)} point pairs"
            page.photo(self._pair(picture, seen), [caption, details])
        page.write(path)

    def _pair(self, picture: Shrunk, seen: MapSighting) -> bytes:
        assert seen.loop is not None
        upper, zoom = _decoded(picture[0]), picture[1]
        earlier = self._pictures.get(seen.loop.keyframe)
        lower = _decoded(earlier[0]) if earlier else np.full_like(upper, 60)
        both = np.vstack([upper, lower])
        starts = zoom * seen.loop.points[:_LINES]
        ends = (earlier or picture)[1] * seen.loop.keyframe_points[:_LINES] + (0, len(upper))
        for start, end in np.rint([starts, ends]).astype(int).swapaxes(0, 1).tolist():
            cv2.line(both, start, end, _INK, 1, cv2.LINE_AA)
            for point in start, end:
                cv2.circle(both, point, 3, _INK, 1, cv2.LINE_AA)
        return cv2.imencode(".jpg", both)[1].tobytes()


def _shrunk(frame: Pixels) -> Shrunk:
    zoom = _WIDTH / frame.shape[1]
    size = _WIDTH, int(np.clip(zoom * len(frame), 1, 8 * _WIDTH))
    small = cv2.resize(frame, size, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, 70))[1].tobytes(), zoom


def _decoded(jpeg: bytes) -> Pixels:
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR), np.uint8)
