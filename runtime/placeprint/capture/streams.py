"""RTSP and HTTP streams, which are connected again whenever they drop."""

import contextlib
import logging
import os
import shutil
import socket
import ssl
import tempfile
import threading
import time
import urllib.error
import urllib.request
from collections.abc import Generator, Iterator
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from placeprint.capture.address import Address
from placeprint.capture.cameras import capture_reader, newest_frames
from placeprint.capture.relay import Relay
from placeprint.capture.video import Video
from placeprint.errors import CameraError, cause
from placeprint.pictures.opencv import cv2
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
            if isinstance(server, HTTPResponse) and _is_file(server):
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


def _connect(address: Address) -> socket.socket | HTTPResponse:
    try:
        if address.scheme.startswith("http"):
            return _request(address)
        server = socket.create_connection((address.host, address.port), PATIENCE_SECONDS)
        if address.scheme == "rtsps":
            return ssl.create_default_context().wrap_socket(server, server_hostname=address.host)
        return server
    except urllib.error.HTTPError as error:
        error.close()
        raise _refusal(address, error.code) from None
    except OSError as error:
        reason = error.reason if isinstance(error, urllib.error.URLError) else error
        why = cause(reason) if isinstance(reason, OSError) else reason
    except (HTTPException, ValueError):  # their texts may quote the request
        why = "its answer is not understood"
    raise CameraError(
        f"{address.shown} cannot be reached ({why}). Check the address and the network."
    )


class _SameServer(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, request: urllib.request.Request, *answer: Any) -> Any:
        same = urlsplit(answer[-1])[:2] == urlsplit(request.full_url)[:2]
        return super().redirect_request(request, *answer) if same else None


def _request(address: Address) -> HTTPResponse:
    origin = f"{address.scheme}://{address.server}"
    passwords = urllib.request.HTTPPasswordMgrWithDefaultRealm()
    if address.user:
        passwords.add_password(None, origin, address.user, address.password)
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}),
        urllib.request.HTTPDigestAuthHandler(passwords),
        urllib.request.HTTPBasicAuthHandler(passwords),
        _SameServer(),
    )
    response: HTTPResponse = opener.open(origin + address.target, timeout=PATIENCE_SECONDS)
    kind = response.headers.get_content_type()
    if kind.startswith("image/") or kind == "text/html" or kind.endswith(("mpegurl", "dash+xml")):
        response.close()
        raise CameraError(
            f"{address.shown} is a picture, a page or a playlist ({kind}), and not a stream. "
            "Give the camera's RTSP or MJPEG address."
        )
    return response


def _refusal(address: Address, status: int) -> CameraError:
    if status == 401:
        return _PasswordRefused(
            f"{address.shown} wants another user or password. "
            f"Give them as {address.scheme}://USER:PASSWORD@{address.server}/PATH."
        )
    if status // 100 == 3:
        return CameraError(
            f"{address.shown} redirects to another address, which is not followed. "
            "Give the stream's own address."
        )
    return CameraError(f"{address.shown} answers with status {status}. Check the stream's path.")


def _is_mjpeg(response: HTTPResponse) -> bool:
    return response.headers.get_content_maintype() == "multipart"


def _is_file(response: HTTPResponse) -> bool:
    sized = response.length is not None and response.length <= _LARGEST_FILE
    return sized and not _is_mjpeg(response)


def _downloaded(response: HTTPResponse, address: Address) -> Iterator[tuple[float, Pixels]]:
    """An MP4 mostly has its index at its end, so it cannot be played as it comes."""
    with response, tempfile.TemporaryDirectory() as folder:
        try:
            with (path := Path(folder, "video")).open("wb") as file:
                shutil.copyfileobj(response, file)
            if response.length:
                raise ConnectionError("the server broke off")
        except (OSError, HTTPException) as error:
            raise CameraError(
                f"{address.shown} cannot be fetched ({cause(error)}). Try again."
            ) from error
        yield from Video(path, address.shown)


def _live(
    server: socket.socket | HTTPResponse, address: Address, start: float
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
        os.environ[_OPTIONS_VARIABLE] = options
        try:
            return cv2.VideoCapture(url, cv2.CAP_FFMPEG)
        finally:
            if before is None:
                del os.environ[_OPTIONS_VARIABLE]
            else:
                os.environ[_OPTIONS_VARIABLE] = before
