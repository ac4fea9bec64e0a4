"""OpenCV, imported so that it and its FFmpeg do not print their own complaints over ours."""

import os
import sys


def set_variable(name: str, value: str | None) -> None:
    """Sets or removes an environment variable, so that OpenCV's FFmpeg sees it too."""
    if value is None:
        os.environ.pop(name, None)
    else:
        os.environ[name] = value
    if sys.platform == "win32":
        import ctypes

        # On Windows, FFmpeg uses msvcrt, which keeps its own copy of the environment.
        ctypes.cdll.msvcrt._wputenv(f"{name}={value or ''}")


for _name, _quiet in ("OPENCV_FFMPEG_LOGLEVEL", "-8"), ("OPENCV_LOG_LEVEL", "SILENT"):
    set_variable(_name, os.environ.get(_name, _quiet))

import cv2  # noqa: E402

__all__ = ["cv2", "set_variable"]
