"""Live sources of frames. Each is read on a thread of its own, which keeps the newest."""

import contextlib
import threading
import time
from collections.abc import Callable, Generator, Iterator
from typing import Any

from placeprint.errors import CameraError, cause
from placeprint.frames import Pixels, as_frame

SILENCE_SECONDS = 5.0
"""A camera that gives no frame for this long has gone away."""
_PI_WIDTH = 640

Read = Callable[[], Pixels | None]
"""Waits for the next frame, grey or BGR. None means that there will be no more."""


def newest_frames(read: Read, name: str) -> Generator[tuple[float, Pixels], None, None]:
    """Frames with their time in seconds, skipping those that came while the caller was busy."""
    arrived, stop = threading.Condition(), threading.Event()
    newest: list[tuple[float, Pixels]] = []
    ended: list[str] = []
    start = time.monotonic()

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
                arrived.wait_for(lambda: newest or ended, SILENCE_SECONDS)
                if not newest:
                    reason = ended[0] if ended else f"no frame for {SILENCE_SECONDS:g} seconds"
                    raise CameraError(
                        f"{name} went away ({reason}). Check its cable and start again."
                    )
                timed = newest.pop()
            yield timed
    finally:
        stop.set()
        thread.join(1)


@contextlib.contextmanager
def opencv_camera(index: int) -> Iterator[Read]:
    from placeprint.opencv import cv2

    capture = cv2.VideoCapture(min(index, 99))
    reading = threading.Lock()

    def read() -> Any:
        with reading:
            grabbed, frame = capture.read()
        return frame if grabbed else None

    try:
        if not capture.isOpened():
            raise CameraError(
                f"Camera {index} cannot be opened. Check that it is plugged in and not in use. "
                "A Raspberry Pi camera module is the source `picamera`."
            )
        yield read
    finally:
        if reading.acquire(timeout=1):  # releasing a camera in the middle of a read would crash
            capture.release()
            reading.release()


@contextlib.contextmanager
def pi_camera() -> Iterator[Read]:
    try:
        from picamera2 import Picamera2
    except ImportError as error:
        raise CameraError(
            "picamera2 is not installed. Run `sudo apt install python3-picamera2`, and make the "
            "environment with --system-site-packages."
        ) from error
    with contextlib.ExitStack() as stack:
        try:
            camera = Picamera2()
            stack.callback(camera.close)
            # Asked for a small picture alone, some sensors crop their view instead of shrinking it.
            mode = min(
                camera.sensor_modes,
                key=lambda m: (-m["crop_limits"][2] * m["crop_limits"][3], m["size"]),
            )
            size = _PI_WIDTH, round(_PI_WIDTH * mode["size"][1] / mode["size"][0] / 2) * 2
            main = {"format": "YUV420", "size": size}
            camera.configure(
                camera.create_video_configuration(main=main, raw={"size": mode["size"]})
            )
            camera.start()
        except (IndexError, RuntimeError, ValueError) as error:
            raise CameraError(
                f"The Pi camera cannot be opened ({cause(error)}). Check it with `rpicam-hello`."
            ) from error
        yield lambda: as_frame(camera.capture_array("main"), 0, "yuv420", size).pixels
