"""A camera through picamera2: a Raspberry Pi module, or a USB camera that libcamera lists."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from placeprint.capture.cameras import Read
from placeprint.errors import CameraError, cause
from placeprint.pictures.frames import as_frame
from placeprint.pictures.pixels import Pixels

_WIDTH = 640
_CONTINUOUS = 2
"""libcamera's AfModeContinuous. A lens with a motor otherwise stays where it is."""


@contextlib.contextmanager
def pi_camera() -> Iterator[Read]:
    picamera2 = _import_picamera2()
    with contextlib.ExitStack() as stack:
        try:
            camera = picamera2.Picamera2()
            stack.callback(camera.close)
            controls = {"AfMode": _CONTINUOUS} if "AfMode" in camera.camera_controls else {}
            camera.configure(
                camera.create_video_configuration(**_streams(camera), controls=controls)
            )
            camera.start()
        except Exception as error:  # libcamera's bindings pass on errors of many kinds
            raise CameraError(
                f"The Pi camera cannot be opened ({cause(error)}). Check it with `rpicam-hello`."
            ) from error
        given = camera.stream_configuration("main")  # libcamera adjusts what it cannot give
        yield lambda: _pixels(camera.capture_array("main"), given["format"], given["size"])


def _import_picamera2() -> Any:
    try:
        import picamera2
    except ModuleNotFoundError as error:
        raise CameraError(
            f"{error.name} is not installed. Run `sudo apt install python3-picamera2`, and make "
            "the environment with --system-site-packages."
        ) from error
    except Exception as error:  # its compiled parts fail in several ways under another numpy
        raise CameraError(
            f"picamera2 does not load with numpy {np.__version__} ({cause(error)}). It needs the "
            'system\'s numpy. On Bookworm, run: pip install "numpy<2" "opencv-python-headless<4.12"'
        ) from error
    return picamera2


def _streams(camera: Any) -> dict[str, Any]:
    if "ColorFilterArrangement" not in camera.camera_properties:  # USB, which has no sensor modes
        return {"main": {"format": "YUYV", "size": (_WIDTH, _WIDTH * 3 // 4)}}
    # Asked for a small picture alone, some sensors crop their view instead of shrinking it. The
    # smallest mode with the whole view costs least, and a picture of its shape keeps all of it.
    mode = min(
        camera.sensor_modes, key=lambda m: (-m["crop_limits"][2] * m["crop_limits"][3], m["size"])
    )
    size = _WIDTH, round(_WIDTH * mode["size"][1] / mode["size"][0] / 2) * 2
    return {"main": {"format": "YUV420", "size": size}, "raw": {"size": mode["size"]}}


def _pixels(array: Pixels, format: str, size: tuple[int, int]) -> Pixels:
    """Grey or BGR."""
    if format in ("YUV420", "YVU420"):
        return as_frame(array, 0, "yuv420", size).pixels
    if format in ("YUYV", "YVYU", "UYVY", "VYUY"):
        return as_frame(array, 0, "yuyv" if format[0] == "Y" else "uyvy", size).pixels
    # libcamera names the channels from the last byte to the first, and MJPEG comes decoded as RGB.
    return as_frame(array, 0, "rgb" if "RGB" in format else "bgr").pixels
