"""What can be watched: a camera, a stream or a video file, each as frames with their times."""

import contextlib
import os
from collections.abc import Generator
from typing import TypeAlias

from placeprint.pixels import Pixels

Source: TypeAlias = int | str | os.PathLike[str]


def is_live(source: Source) -> bool:
    """Whether frames come at their own pace, and are lost unless they are taken in time."""
    return isinstance(source, int) or source == "picamera"


def shown_name(source: Source) -> str:
    """The source as it may be printed."""
    return str(source)


def timed_frames(source: Source) -> Generator[tuple[float, Pixels], None, None]:
    """Grey or BGR frames, each with its seconds since the source was opened or into the video."""
    from placeprint import cameras

    if isinstance(source, int):
        name, camera = f"Camera {source}", cameras.opencv_camera(source)
    elif source == "picamera":
        name, camera = "The Pi camera", cameras.pi_camera()
    else:
        from placeprint.video import Video

        yield from Video(source)
        return
    with camera as read, contextlib.closing(cameras.newest_frames(read, name)) as frames:
        yield from frames
