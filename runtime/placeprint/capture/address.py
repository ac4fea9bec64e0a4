"""A stream's address, taken apart so that its password is never shown."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlsplit

from placeprint.errors import CameraError

_PORTS = {"rtsp": 554, "rtsps": 322, "http": 80, "https": 443}
_EXAMPLE = "rtsp://USER:PASSWORD@HOST:PORT/PATH"


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    port: int
    shown: str
    """Without the user, the password and any parameters, where many cameras take theirs."""
    server: str
    """The host and any port, as they were written."""
    target: str = field(repr=False)
    """The path and the query, percent-encoded."""
    user: str = field(repr=False)
    password: str = field(repr=False)


def is_address(text: str) -> bool:
    """Mistyped ones too, which would else be printed whole as the name of a missing file."""
    return bool(re.search(r"^\W*\w{2,}:/|://|:.*@", text)) and not os.path.lexists(text)


def parse_address(text: str) -> Address:
    try:
        parts = urlsplit(text.strip())
        if "@" in parts.path + parts.query + parts.fragment and parts.netloc:
            raise CameraError(
                "The address has an @ after a /, ? or #, so its host is unclear. "
                "In a password, write those three as %2F, %3F and %23. In a path, write @ as %40."
            )
        if not parts.hostname or parts.scheme not in _PORTS:
            raise ValueError
        port, host = parts.port or _PORTS[parts.scheme], parts.hostname.encode("idna").decode()
    except ValueError:
        # Not chained, since the cause may quote the password.
        raise CameraError(
            f"The source is no file, and no rtsp, rtsps, http or https address. Write it like "
            f"{_EXAMPLE}, with any [ and ] in a password as %5B and %5D."
        ) from None
    server = parts.netloc.rpartition("@")[2]
    target = parts.path + (f"?{parts.query}" if parts.query else "")
    path = re.sub(r"[^/]*[=&;:].*", "", parts.path)
    return Address(
        parts.scheme,
        host,
        port,
        f"{parts.scheme}://{server}{path}",
        server,
        quote(target, safe="%/?=&;:+,$!*'()[]", errors="surrogateescape"),
        unquote(parts.username or ""),
        unquote(parts.password or ""),
    )
