"""RTSP and HTTP streams, which are connected again whenever they drop."""

import contextlib
import logging
import os
import socket
import ssl
import tempfile
import threading
import time
from collections.abc import Generator, Iterator
from pathlib import Path
from urllib.parse import quote

from placeprint.capture.address import Address
from placeprint.capture.cameras import capture_reader, newest_frames
from placeprint.capture.http_requests import Answer, UnknownLogin, request
from placeprint.capture.relay import Relay
from placeprint.capture.video import Video
from placeprint.errors import CameraError, cause
from placeprint.pictures.opencv import cv2, set_variable
from placeprint.pictures.pixels import Pixels
from placeprint.terminal import plain

PATIENCE_SECONDS = 10.0
"""A server that sends nothing for this long has dropped the stream."""
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 5.0
_LARGEST_FILE = 2 * 10**9
"""Some cameras declare a length for an endless stream, and then a greater one than this."""
_OPTIONS_VARIABLE = "OPENCV_FFMPEG_CAPTURE_OPTIONS"
_OPTIONS = "protocol_whitelist;tcp|rtsp_transport;tcp|allowed_media_types;video|fpsprobesize;0"

_log = logging.getLogger("placeprint")
_opening = threading.Lock()


class _PasswordRefused(CameraError):
    """Not tried again, since cameras lock out those who do."""


def stream_frames(address: Address) -> Generator[tuple[float, Pixels], None, None]:
    """The newest BGR frames, for ever. It is an error only if there never was one.

    The address of a video file gives each of its frames, once.
    """
    start, pause = time.monotonic(), _FIRST_PAUSE
    began = lost = False
    while True:
        try:
            server = _connect(address)
            if isinstance(server, Answer) and _is_file(server):
                if began:  # such as the page that a camera shows while it starts
                    server.close()
                    raise CameraError(f"{address.shown} is no longer a stream.")
                yield from _downloaded(server, address)
                return
            with contextlib.closing(_live(server, address, start)) as frames:
                for timed in frames:
                    if lost:
                        _log.warning("%s is back.", plain(address.shown))
                    began, lost, pause = True, False, _FIRST_PAUSE
                    yield timed
        except CameraError as error:
            if not began or isinstance(error, _PasswordRefused):
                raise
            if not lost:
                _log.warning("%s has dropped. Connecting again.", plain(address.shown))
            lost = True
        time.sleep(pause)
        pause = min(2 * pause, _LONGEST_PAUSE)


def _connect(address: Address) -> socket.socket | Answer:
    try:
        if address.scheme.startswith("http"):
            return _stream_of(request(address, PATIENCE_SECONDS), address)
        server = socket.create_connection((address.host, address.port), PATIENCE_SECONDS)
        if address.scheme == "rtsps":
            return ssl.create_default_context().wrap_socket(server, server_hostname=address.host)
        return server
    except UnknownLogin:
        raise CameraError(
            f"{address.shown} wants a kind of login that placeprint does not have. "
            "Set the camera to Digest with MD5 or SHA-256, or to Basic."
        ) from None
    except OSError as error:
        why = cause(error)
    raise CameraError(
        f"{address.shown} cannot be reached ({why}). Check the address and the network."
    )


def _stream_of(answer: Answer, address: Address) -> Answer:
    kind = answer.kind
    if answer.status >= 300:
        answer.close()
        raise _refusal(address, answer.status)
    if kind.startswith("image/") or kind == "text/html" or kind.endswith(("mpegurl", "dash+xml")):
        answer.close()
        raise CameraError(
            f"{address.shown} is a picture, a page or a playlist ({kind}), and not a stream. "
            "Give the camera's RTSP or MJPEG address."
        )
    return answer


def _refusal(address: Address, status: int) -> CameraError:
    if status == 401 or (status == 403 and address.user):
        wanted = "another user or password" if address.user else "a login, with a user and password"
        way_out = f"Give them as {address.scheme}://USER:PASSWORD@{address.server}/PATH."
        if address.user and address.scheme.startswith("rtsp"):  # FFmpeg has no other Digest
            way_out += " If they are right, set the camera's RTSP Digest to MD5."
        return _PasswordRefused(f"{address.shown} wants {wanted}. {way_out}")
    if status // 100 == 3:
        return CameraError(
            f"{address.shown} redirects to another address, which is not followed. "
            "Give the stream's own address."
        )
    return CameraError(f"{address.shown} answers with status {status}. Check the stream's path.")


def _is_mjpeg(answer: Answer) -> bool:
    return answer.kind.startswith("multipart/")


def _is_file(answer: Answer) -> bool:
    return answer.length is not None and answer.length <= _LARGEST_FILE and not _is_mjpeg(answer)


def _downloaded(answer: Answer, address: Address) -> Iterator[tuple[float, Pixels]]:
    """An MP4 mostly has its index at its end, so it cannot be played as it comes."""
    with contextlib.closing(answer), tempfile.TemporaryDirectory() as folder:
        try:
            with (path := Path(folder, "video")).open("wb") as file:
                file.writelines(answer.chunks())
        except OSError as error:
            raise CameraError(
                f"{address.shown} cannot be fetched ({cause(error)}). Try again."
            ) from error
        yield from Video(path, address.shown)


def _live(
    server: socket.socket | Answer, address: Address, start: float
) -> Generator[tuple[float, Pixels], None, None]:
    with contextlib.ExitStack() as reading, Relay(server, PATIENCE_SECONDS) as relay:
        url, options = f"tcp://127.0.0.1:{relay.port}", _OPTIONS
        if isinstance(server, socket.socket):
            login = f"{quote(address.user, '')}:{quote(address.password, '')}@"
            url = f"rtsp://{login if address.user else ''}127.0.0.1:{relay.port}{address.target}"
        elif _is_mjpeg(server):  # a slow camera's first frame would wait for a hundred more
            options += "|analyzeduration;1"
        capture = _capture(url, options)
        read = reading.enter_context(capture_reader(capture))
        if not capture.isOpened():
            if relay.status >= 300:
                raise _refusal(address, relay.status)
            raise CameraError(
                f"{address.shown} gives no video ({relay.failure or 'none that can be decoded'}). "
                "Check the address, and set the camera to H.264 or MJPEG."
            )
        yield from newest_frames(read, address.shown, start, 2 * PATIENCE_SECONDS)


def _capture(url: str, options: str) -> cv2.VideoCapture:
    """OpenCV takes FFmpeg's options only from the environment, which is put back afterwards."""
    with _opening:
        before = os.environ.get(_OPTIONS_VARIABLE)
        set_variable(_OPTIONS_VARIABLE, options)
        try:
            # Each further thread of the decoder would hold back one more frame.
            return cv2.VideoCapture(url, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        finally:
            set_variable(_OPTIONS_VARIABLE, before)
