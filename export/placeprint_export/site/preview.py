"""A server for trying a site on this computer."""

import contextlib
import io
import re
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, BinaryIO

from placeprint.errors import WriteError, cause

_TYPES = {".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm",
          ".m4a": "audio/mp4"}  # fmt: skip


def preview_server(folder: Path, port: int) -> ThreadingHTTPServer:
    """It answers this computer only. Port 0 is any free one."""
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, directory=str(folder)))
    except OSError as error:
        raise WriteError(
            f"Port {port} cannot be used ({cause(error)}). Give another with --port."
        ) from error


class _Handler(SimpleHTTPRequestHandler):
    """Serves ranges, which seeking in audio needs. It lists no folder and hides private files."""

    def send_head(self) -> BinaryIO | None:
        path = Path(self.translate_path(self.path))
        path = path / "index.html" if path == Path(self.directory) else path
        hidden = any(part.startswith(".") for part in path.relative_to(self.directory).parts)
        if hidden or path.suffix == ".own" or not path.is_file():
            self.send_error(HTTPStatus.NOT_FOUND)
            return None
        data = path.read_bytes()
        asked = re.fullmatch(r"bytes=(\d{1,18})-(\d{0,18})", self.headers.get("Range", ""))
        start = int(asked[1]) if asked else 0
        if asked and (part := data[start : int(asked[2] or len(data)) + 1]):
            self.send_response(HTTPStatus.PARTIAL_CONTENT)
            self.send_header("Content-Range", f"bytes {start}-{start + len(part) - 1}/{len(data)}")
            data = part
        else:
            self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", _TYPES.get(path.suffix) or self.guess_type(path))
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Accept-Ranges", "bytes")
        self.send_header("Cache-Control", "no-cache")
        self.end_headers()
        return io.BytesIO(data)

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # browsers drop what they no longer need
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass
