"""A port on this machine through which the decoder gets a stream from one server.

Left to itself, FFmpeg follows redirects and playlists to any host, accepts any certificate, and
never tells why it failed. So the connection is ours, and FFmpeg sees only this end of it.
"""

import contextlib
import re
import select
import socket
import ssl
import threading
from typing import Self

from placeprint.capture.http_requests import Answer
from placeprint.errors import cause

_CHUNK = 1 << 16
_RTSP_STATUS = re.compile(rb"RTSP/\d\.\d +(\d{3})")


class Relay:
    """Serves one connection, on a thread that closes `server` when either side has ended."""

    def __init__(self, server: socket.socket | Answer, patience: float) -> None:
        self._server, self._patience = server, patience
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.settimeout(patience)
        self._decoder: socket.socket | None = None
        self.port: int = self._listener.getsockname()[1]
        self.status = 200
        """Of the last RTSP answer."""
        self.failure: str | None = None
        """Why the server's side ended."""

    def __enter__(self) -> Self:
        threading.Thread(target=self._serve, daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        """Also ends a read in which the decoder is waiting."""
        with contextlib.suppress(OSError):
            (self._decoder or self._listener).shutdown(socket.SHUT_RDWR)

    def _serve(self) -> None:
        with contextlib.closing(self._server), contextlib.ExitStack() as stack:
            try:
                with self._listener:
                    decoder = self._decoder = stack.enter_context(self._listener.accept()[0])
                if isinstance(self._server, socket.socket):
                    self._exchange(self._server, decoder)
                else:
                    for data in self._server.chunks():
                        decoder.sendall(data)
            except ConnectionError:
                pass
            except OSError as error:
                self.failure = cause(error)

    def _exchange(self, server: socket.socket, decoder: socket.socket) -> None:
        """Pass RTSP both ways, but no redirect."""
        server.setblocking(False)  # what TLS has received may be none of ours
        tail = b""
        while ready := select.select([server, decoder], [], [], self._patience)[0]:
            try:
                data = ready[0].recv(_CHUNK)
            except ssl.SSLWantReadError:
                continue
            if not data:
                return
            if ready[0] is decoder:
                server.sendall(data)
                continue
            for status in _RTSP_STATUS.findall(tail + data):
                self.status = int(status)
                if self.status // 100 == 3:
                    return
            tail = (tail + data)[-16:]
            decoder.sendall(data)
        raise TimeoutError("timed out")
