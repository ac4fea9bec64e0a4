"""Following one picture through a video: ours, against what one would write with OpenCV."""

import statistics
import time
from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np

from placeprint.pictures.frames import Pixels
from placeprint.recognizer import Recognizer
from placeprint.watcher import Watcher
from placeprint_bench.films import Corners, edge_of

_RATIO, _TOLERANCE, _LEAST_POINTS, _MOST_POINTS = 0.8, 3.0, 15, 200


class FlowPeer:
    """SIFT and a MAGSAC homography to start, then pyramidal Lucas-Kanade flow on the inliers."""

    name = "OpenCV SIFT + Lucas-Kanade"

    def __init__(self, picture: Pixels) -> None:
        self._sift = cv2.SIFT.create()
        self._edge = edge_of(picture)
        self._points, self._descriptors = self._extract(picture)
        self._sources = self._targets = self._points[:0]
        self._last = picture

    def see(self, frame: Pixels) -> tuple[Corners | None, bool]:
        """The picture's corners in a BGR frame, and whether that was only tracked."""
        grey = _grey(frame)
        tracked = len(self._targets) >= _LEAST_POINTS
        sources, targets = self._flow(grey) if tracked else self._match(grey)
        self._last, self._targets = grey, targets[:0]
        if len(targets) < _LEAST_POINTS:
            return None, tracked
        move, fits = cv2.findHomography(sources, targets, cv2.USAC_MAGSAC, _TOLERANCE)
        if move is None or fits.sum() < _LEAST_POINTS:
            return None, tracked
        kept = np.flatnonzero(fits)[:_MOST_POINTS]
        self._sources, self._targets = sources[kept], targets[kept]
        return np.asarray(cv2.perspectiveTransform(self._edge[None], move)[0], np.float64), tracked

    def _flow(self, grey: Pixels) -> tuple[Any, Any]:
        moved, found, _ = cv2.calcOpticalFlowPyrLK(self._last, grey, self._targets, np.empty(0))
        return self._sources[found.ravel() > 0], moved[found.ravel() > 0]

    def _match(self, grey: Pixels) -> tuple[Any, Any]:
        points, descriptors = self._extract(grey)
        if min(len(points), len(self._points)) < _LEAST_POINTS:
            return points[:0], points[:0]
        pairs = cv2.BFMatcher().knnMatch(self._descriptors, descriptors, 2)
        good = sorted((a for a, b in pairs if a.distance < _RATIO * b.distance), key=_distance)
        return self._points[[m.queryIdx for m in good]], points[[m.trainIdx for m in good]]

    def _extract(self, pixels: Pixels) -> tuple[Any, Any]:
        keypoints, descriptors = self._sift.detectAndCompute(_grey(pixels), None)
        return np.array([k.pt for k in keypoints], np.float32).reshape(-1, 2), descriptors


def measure_tracking(
    recognizer: Recognizer, picture: Pixels, frames: Iterable[tuple[float, Pixels, Corners | None]]
) -> dict[str, Any]:
    """Both get each frame in turn. Frames come with their seconds, and true corners if known."""
    cv2.setNumThreads(1)
    watcher, peer = Watcher(recognizer), FlowPeer(picture)

    def ours(frame: Pixels, seconds: float) -> tuple[Any, bool]:
        seen = watcher.see(frame, seconds, format="bgr")
        return seen.result.outline, seen.tracked

    def opencv_s(frame: Pixels, seconds: float) -> tuple[Any, bool]:
        return peer.see(frame)

    contenders = {"placeprint": ours, peer.name: opencv_s}
    rows: dict[str, list[tuple[float, bool, float | None]]] = {name: [] for name in contenders}
    for seconds, frame, truth in frames:
        for name, see in contenders.items():
            start = time.perf_counter()
            outline, tracked = see(frame, seconds)
            ms = 1000 * (time.perf_counter() - start)
            error = None if truth is None else corner_error(outline, truth)
            rows[name].append((ms, tracked and outline is not None, error))
    own, theirs = (_summary(rows[name]) for name in contenders)
    timed = own["tracked_ms"] and theirs["tracked_ms"]
    ratio = theirs["tracked_ms"] / own["tracked_ms"] if timed else None
    return own | {"peers": {peer.name: theirs | {"ratio": ratio}}}


def corner_error(outline: Any, truth: Corners) -> float:
    """The mean over the corners, or infinity without an outline."""
    return np.inf if outline is None else float(np.hypot(*(np.asarray(outline) - truth).T).mean())


def _summary(rows: list[tuple[float, bool, float | None]]) -> dict[str, Any]:
    tracked = [ms for ms, was, _ in rows if was]
    errors = [error for _, _, error in rows if error is not None]
    median = statistics.median(errors) if errors else np.inf
    return {
        "frames": len(rows),
        "tracked_frames": len(tracked),
        "tracked_ms": statistics.median(tracked) if tracked else None,
        "mean_ms": statistics.fmean(ms for ms, _, _ in rows),
        "within_2px": statistics.fmean(error < 2 for error in errors) if errors else None,
        "median_error_px": median if median < np.inf else None,
    }


def _grey(pixels: Pixels) -> Pixels:
    grey = pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    return np.asarray(grey, np.uint8)


def _distance(match: cv2.DMatch) -> float:
    return match.distance
