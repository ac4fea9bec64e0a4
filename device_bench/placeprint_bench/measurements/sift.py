"""Our SIFT against OpenCV's on the same pyramid: speed, and correct matches under known warps."""

import ctypes
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import cv2
import numpy as np

from placeprint.commands.options import (
    PATH,
)
from placeprint.pictures.folders import photos_in
from placeprint.pictures.frames import Pixels, as_frame
from placeprint.sift import extract_sift
from placeprint.terminal import say_table
from placeprint_trainer.engine import Homography, camera_move

SIZE, KEYPOINTS = (640, 480), 600
WARPS = {
    "turned 30°": camera_move(SIZE, 1, 0, 0, 30, (0, 0)),
    "scaled 0.6": camera_move(SIZE, 0.6, 0, 0, 0, (0, 0)),
    "tilted 40°": camera_move(SIZE, 1, 40, 0, 0, (0, 0)),
    "all three": camera_move(SIZE, 0.8, 30, 0, 20, (0, 0)),
}
_RATIO, _TOLERANCE = 0.8, 3

Extractor = Callable[[Pixels], tuple[Any, Any]]
"""To points and descriptors."""


def ours(grey: Pixels) -> tuple[Any, Any]:
    keypoints = extract_sift(grey, KEYPOINTS)
    return keypoints.points, keypoints.descriptors


def opencv(grey: Pixels) -> tuple[Any, Any]:
    """OpenCV always doubles its picture, so it gets the half to build the same pyramid."""
    keypoints, descriptors = cv2.SIFT.create(KEYPOINTS).detectAndCompute(_half(grey), None)
    return 2 * np.asarray(cv2.KeyPoint.convert(keypoints)), descriptors


def correct_matches(extract: Extractor, grey: Pixels, warp: Homography) -> int:
    """Matches that pass Lowe's ratio test and land within three pixels of the truth."""
    (points, descriptors), (seen, others) = (
        extract(grey),
        extract(np.asarray(cv2.warpPerspective(grey, warp, SIZE))),
    )
    pairs = cv2.BFMatcher().knnMatch(descriptors.astype(np.float32), others.astype(np.float32), 2)
    truth = cv2.perspectiveTransform(points[None].astype(np.float64), warp)[0]
    return sum(
        best.distance < _RATIO * second.distance
        and float(np.hypot(*(truth[best.queryIdx] - seen[best.trainIdx]))) < _TOLERANCE
        for best, second in pairs
    )


def frame_of(path: Path) -> Pixels:
    return np.asarray(
        cv2.resize(as_frame(path, SIZE[0]).pixels, SIZE, interpolation=cv2.INTER_AREA)
    )


@click.command()
@click.argument("photos", type=PATH)
def sift(photos: Path) -> None:
    """On the photos in PHOTOS, as 640×480 grey, with one thread. Linux only."""
    cv2.setNumThreads(1)
    frames = [frame_of(path) for path in photos_in(photos)]
    rows = _speeds(frames, "")
    keep_freed_memory()
    rows += _speeds(frames, ", with freed memory kept")
    for name, warp in WARPS.items():
        own, theirs = (
            statistics.mean(correct_matches(e, frame, warp) for frame in frames)
            for e in (ours, opencv)
        )
        rows.append(
            (f"Correct matches, {name}", f"{own:.0f}", f"{theirs:.0f}", f"{own / theirs:.0%}")
        )
    say_table(("Figure", "placeprint", "OpenCV", "Ratio"), rows)


def keep_freed_memory() -> None:
    """By default, glibc hands OpenCV's pyramid back to the system, to be paged in on every call."""
    trim_threshold, mmap_threshold = -1, -3
    for option, size in (trim_threshold, 1 << 30), (mmap_threshold, 1 << 25):
        ctypes.CDLL(None).mallopt(option, size)


def _speeds(frames: list[Pixels], state: str) -> list[tuple[str, ...]]:
    peer, orb = cv2.SIFT.create(KEYPOINTS), cv2.ORB.create()
    times: list[list[float]] = []
    for frame in frames * 4:
        half, marks = _half(frame), [time.perf_counter()]
        extract_sift(frame, KEYPOINTS)
        marks.append(time.perf_counter())
        for detector, picture in (peer, half), (orb, frame):
            detector.detectAndCompute(picture, None)
            marks.append(time.perf_counter())
        times.append((1000 * np.diff(marks)).tolist())
    own, theirs, binary = (statistics.median(column) for column in zip(*times, strict=True))
    return [
        (f"Median ms, against {name}{state}", f"{own:.2f}", f"{ms:.2f}", f"{ms / own:.1f}× faster")
        for name, ms in (("SIFT", theirs), ("ORB", binary))
    ]


def _half(grey: Pixels) -> Pixels:
    return np.asarray(cv2.resize(grey, (SIZE[0] // 2, SIZE[1] // 2), interpolation=cv2.INTER_AREA))
