import os
import queue
import re
import sys
import threading
import types

import numpy as np
import pytest

from placeprint import CameraError
from placeprint.capture import cameras
from placeprint.capture.sources import is_live, timed_frames
from placeprint.pictures.opencv import cv2
from placeprint_bench.town import photograph, place_name
from support import ROOT, grey


def test_a_live_source_gives_its_newest_frame_and_says_when_it_goes():
    feed, waiting = queue.Queue(), threading.Semaphore(0)

    def read():
        waiting.release()
        return feed.get()

    frames = cameras.newest_frames(read, "The camera", 0)
    feed.put(1)
    assert next(frames)[1] == 1
    for frame in 2, 3, 4:
        feed.put(frame)
    for _ in range(5):
        waiting.acquire()
    assert next(frames)[1] == 4
    feed.put(None)
    with pytest.raises(CameraError, match="The camera went away"):
        next(frames)


def test_a_camera_that_hangs_is_given_up():
    with pytest.raises(CameraError, match="no frame for"):
        next(cameras.newest_frames(threading.Event().wait, "The camera", 0, silence=0.05))


def test_a_device_is_a_camera_by_any_link(monkeypatch, tmp_path):
    (link := tmp_path / "usb-0:1.2-video").symlink_to(os.devnull)
    assert is_live(link) and is_live("/dev/video57")
    for device in link, "/dev/video57":
        with pytest.raises(CameraError, match=f"Camera {device} cannot be opened"):
            next(timed_frames(device))
    calls = []
    capture = types.SimpleNamespace(
        get=lambda _: 0,
        isOpened=lambda: True,
        read=lambda: (True, "frame"),
        release=lambda: calls.append("closed"),
    )
    monkeypatch.setattr(cv2, "VideoCapture", lambda *asked: calls.append(asked) or capture)
    assert next(timed_frames(link))[1] == "frame"
    assert calls == [(os.devnull, cv2.CAP_V4L2), "closed"]


def test_a_refused_permission_is_named(monkeypatch):
    monkeypatch.setattr(os, "access", lambda *arguments: False)
    with pytest.raises(CameraError, match=r"no permission for /dev/null.*video"):
        next(timed_frames(os.devnull))
    monkeypatch.setattr(cameras.platform, "system", lambda: "Darwin")
    with pytest.raises(CameraError, match="macOS has refused the camera permission"):
        next(timed_frames(57))
    monkeypatch.setattr(cameras.platform, "system", lambda: "Windows")
    with pytest.raises(CameraError, match="desktop apps may use it"):
        next(timed_frames(57))


MODULE_2 = {
    (640, 480): (1280, 960),
    (1640, 1232): (3280, 2464),
    (1920, 1080): (1920, 1080),
    (3280, 2464): (3280, 2464),
}
MODULE_3 = {(1536, 864): (3072, 1728), (2304, 1296): (4608, 2592), (4608, 2592): (4608, 2592)}
"""The part of the sensor that each mode shows."""


class Picamera2:
    """What picamera2's source does, for a module with `modes` or a USB camera with `formats`."""

    def __init__(self, modes=None, formats=(), frames=float("inf")):
        self.modes, self.formats, self.frames = modes, formats, frames
        self.camera_properties = {"ColorFilterArrangement": 0} if modes else {}
        self.camera_controls = {"AfMode": (0, 2, 0)} if modes is MODULE_3 else {}
        self.started = self.closed = False

    @property
    def sensor_modes(self):
        if self.started:  # reading the modes configures each in turn
            raise RuntimeError("Camera must be stopped before configuring")
        if not self.modes:
            return [{"format": name} for name in self.formats]
        return [{"size": size, "crop_limits": (0, 0, *crop)} for size, crop in self.modes.items()]

    def create_video_configuration(self, main, raw=None, controls=None):
        raw = {"size": main["size"]} | (raw or {}) if self.modes else None
        return {"main": dict(main), "raw": raw, "controls": controls or {}}

    def configure(self, config):
        if config["main"]["size"][0] % 2 or config["main"]["size"][1] % 2:
            raise RuntimeError("width and height should be even")
        if config["controls"].keys() - self.camera_controls.keys():
            raise RuntimeError("a control is not advertised by libcamera")
        if self.formats and config["main"]["format"] not in self.formats:
            config["main"] = {"format": self.formats[0], "size": (800, 600)}
        self.config = config

    def stream_configuration(self, name="main"):
        return self.config[name]

    def start(self):
        self.started = True

    def close(self):
        self.closed = True

    def picture(self):
        return cv2.resize(photograph(1, 0), self.config["main"]["size"])

    def capture_array(self, name="main"):
        self.frames -= 1
        if not self.started or self.frames < 0:
            raise TimeoutError
        format, (width, height) = self.config[name]["format"], self.config[name]["size"]
        if format == "MJPEG":
            return self.picture()
        if format == "YUV420":
            buffer = luma = np.zeros((height * 3 // 2, width + 64), np.uint8)
        else:
            buffer = np.zeros((height, width + 32, 2), np.uint8)
            luma = buffer[:, :, format.index("Y")]
        luma[:height, :width] = grey(self.picture())
        return buffer


def plug_in(monkeypatch, camera):
    monkeypatch.setitem(sys.modules, "picamera2", types.SimpleNamespace(Picamera2=lambda: camera))
    return camera


WHOLE_VIEWS = pytest.mark.parametrize(
    ("modes", "size", "raw", "controls"),
    [(MODULE_2, (640, 480), (1640, 1232), {}), (MODULE_3, (640, 360), (2304, 1296), {"AfMode": 2})],
)


@WHOLE_VIEWS
def test_a_pi_camera_gives_its_whole_view_cheaply_and_in_focus(
    monkeypatch, modes, size, raw, controls
):
    camera = plug_in(monkeypatch, Picamera2(modes))
    assert np.array_equal(next(timed_frames("picamera"))[1], grey(camera.picture()))
    main = {"format": "YUV420", "size": size}
    assert camera.config == {"main": main, "raw": {"size": raw}, "controls": controls}
    assert camera.closed


@WHOLE_VIEWS
def test_so_does_the_sample_in_the_manual(monkeypatch, capsys, model, modes, size, raw, controls):
    camera = plug_in(monkeypatch, Picamera2(modes, frames=1))
    page = (ROOT / "docs/raspberry-pi.md").read_text()
    sample = re.search(r"```python\n(from picamera2.*?)```", page, re.DOTALL)[1]
    with pytest.raises(TimeoutError):
        exec(sample.replace("town.places", str(model)).replace("budget_ms=80", "budget_ms=1e6"), {})
    main = {"format": "YUV420", "size": size}
    assert camera.config == {"main": main, "raw": {"size": raw}, "controls": controls}
    assert capsys.readouterr().out == f"{place_name(1)}\n"


@pytest.mark.parametrize("formats", [("MJPEG", "YUYV"), ("UYVY",), ("MJPEG",)])
def test_a_usb_camera_gives_what_it_has_through_picamera2(monkeypatch, formats):
    camera = plug_in(monkeypatch, Picamera2(formats=formats))
    _, frame = next(timed_frames("picamera"))
    colour = formats == ("MJPEG",)
    assert np.array_equal(frame, camera.picture()[:, :, ::-1] if colour else grey(camera.picture()))


@pytest.mark.parametrize(
    ("failure", "advice"),
    [
        ("raise ValueError('numpy.dtype size changed')", 'pip install "numpy<2"'),
        ("raise ImportError('numpy.core.multiarray failed to import')", 'pip install "numpy<2"'),
        ("import libcamera_bindings", "libcamera_bindings is not installed.*apt install"),
        ("def Picamera2(): return [][0]", "cannot be opened.*rpicam-hello"),
    ],
)
def test_a_picamera2_that_fails_is_told_what_to_do(monkeypatch, tmp_path, failure, advice):
    (tmp_path / "picamera2.py").write_text(failure)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(CameraError, match=advice):
        next(timed_frames("picamera"))
    sys.modules.pop("picamera2", None)
