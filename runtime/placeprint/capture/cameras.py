"""Live sources of frames. Each is read on a thread of its own, which keeps the newest."""

import contextlib
import os
import platform
import threading
import time
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from placeprint.errors import CameraError, cause
from placeprint.pictures.pixels import Pixels

if TYPE_CHECKING:
    from cv2 import VideoCapture

SILENCE_SECONDS = 5.0
"""A camera that gives no frame for this long has gone away."""

Read = Callable[[], Pixels | None]
"""Waits for the next frame, grey or BGR. None means that there will be no more."""


def newest_frames(
    read: Read, name: str, start: float, silence: float = SILENCE_SECONDS
) -> Generator[tuple[float, Pixels], None, None]:
    """Frames with their seconds since `start`. Those that a busy caller missed are skipped."""
    arrived, stop = threading.Condition(), threading.Event()
    newest: list[tuple[float, Pixels]] = []
    ended: list[str] = []

    def keep_reading() -> None:
        reason = "it stopped giving frames"
        try:
            while not stop.is_set() and (frame := read()) is not None:
                with arrived:
                    newest[:] = [(time.monotonic() - start, frame)]
                    arrived.notify()
        except Exception as error:  # whatever the driver raises must reach the caller's thread
            reason = cause(error)
        with arrived:
            ended.append(reason)
            arrived.notify()

    thread = threading.Thread(target=keep_reading, daemon=True)
    thread.start()
    try:
        while True:
            with arrived:
                arrived.wait_for(lambda: newest or ended, silence)
                if not newest:
                    reason = ended[0] if ended else f"no frame for {silence:g} seconds"
                    raise CameraError(
                        f"{name} went away ({reason}). Check its cable and start again."
                    )
                timed = newest.pop()
            yield timed
    finally:
        stop.set()
        thread.join(1)


@contextlib.contextmanager
def capture_reader(capture: "VideoCapture") -> Iterator[Read]:
    """Reads from the capture on any thread, and releases it in the end."""
    from placeprint.capture.video import with_square_pixels

    reading = threading.Lock()

    def read() -> Any:
        with reading:
            grabbed, frame = capture.read()
            return with_square_pixels(capture, cast(Pixels, frame)) if grabbed else None

    try:
        yield read
    finally:
        if reading.acquire(timeout=1):  # releasing a camera in the middle of a read would crash
            capture.release()
            reading.release()


@contextlib.contextmanager
def opencv_camera(camera: int | str) -> Iterator[Read]:
    """By its index, or by the path of a Linux device or of a link to one."""
    from placeprint.pictures.opencv import cv2

    if isinstance(camera, int):
        capture = cv2.VideoCapture(min(camera, 99))
    else:
        capture = cv2.VideoCapture(os.path.realpath(camera), cv2.CAP_V4L2)
    with capture_reader(capture) as read:
        if not capture.isOpened():
            raise CameraError(f"Camera {camera} cannot be opened. {_way_out(camera)}")
        yield read


def _way_out(camera: int | str) -> str:
    device = Path(f"/dev/video{camera}" if isinstance(camera, int) else camera)
    if platform.system() == "Darwin":  # where OpenCV answers a refusal as it does a missing camera
        return (
            "If it is plugged in, macOS has refused the camera permission. Allow the program that "
            "runs placeprint in System Settings > Privacy & Security > Camera, and start again."
        )
    if platform.system() == "Windows":
        return (
            "Check that it is plugged in and not in use, and that desktop apps may use it in "
            "Settings > Privacy & security > Camera."
        )
    if device.exists() and not os.access(device, os.R_OK | os.W_OK):
        return (
            f"This user has no permission for {device}. "
            "Run `sudo usermod -aG video $USER`, and log in again."
        )
    return (
        "Check that it is plugged in and not in use. "
        "A Raspberry Pi camera module is the source `picamera`."
    )
