"""What can be watched: a camera, a stream or a video file, each as frames with their times."""

import os
import time
from collections.abc import Generator
from typing import TypeAlias

from placeprint.pictures.pixels import Pixels

Source: TypeAlias = int | str | os.PathLike[str]


def is_live(source: Source) -> bool:
    """Whether it is watched by the clock, rather than by the times in a file."""
    return _is_stream(source) or _is_camera(source) or source == "picamera"


def shown_name(source: Source) -> str:
    """The source as it may be printed, so without a password."""
    from placeprint.capture.address import parse_address

    return parse_address(str(source)).shown if _is_stream(source) else str(source)


def timed_frames(source: Source) -> Generator[tuple[float, Pixels], None, None]:
    """Grey or BGR frames, each with its seconds since the source was opened or into the video."""
    from placeprint.capture.cameras import newest_frames, opencv_camera

    if source == "picamera":
        from placeprint.capture.pi_camera import pi_camera

        with pi_camera() as read:
            yield from newest_frames(read, "The Pi camera", time.monotonic())
    elif isinstance(source, int) or _is_camera(source):
        with opencv_camera(source if isinstance(source, int) else os.fspath(source)) as read:
            yield from newest_frames(read, f"Camera {source}", time.monotonic())
    elif _is_stream(source):
        from placeprint.capture.address import parse_address
        from placeprint.capture.streams import stream_frames

        yield from stream_frames(parse_address(str(source)))
    else:
        from placeprint.capture.video import Video

        yield from Video(source)


def _is_camera(source: Source) -> bool:
    """A device counts even while it is unplugged."""
    from pathlib import Path

    return (
        isinstance(source, int)
        or os.fspath(source).startswith(("/dev/video", "/dev/v4l/"))
        or (not _is_stream(source) and Path(source).is_char_device())
    )


def _is_stream(source: Source) -> bool:
    from placeprint.capture.address import is_address

    return not isinstance(source, int) and is_address(os.fspath(source))
