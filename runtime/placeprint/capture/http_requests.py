"""Asking a camera's HTTP server for a stream: one server, and one try of the password.

httpx works out the login. The standard library sends it, since httpx refuses the sloppy headers of
many cameras, and logs each address with the parameters that may hold a password.
"""

import contextlib
import http.client
import re
import ssl
from collections.abc import Iterator

import httpx

from placeprint.capture.address import Address

_MOST_REDIRECTS = 10
_MOST_LOGINS = 2
"""A second is for a redirect after a login that was taken."""
_HEADERS = {"User-Agent": "placeprint", "Connection": "close"}
_NEXT_OFFER = re.compile(r',\s*(?=[\w-]+(?:\s+[\w-]|\s*(?:,|$)))(?=(?:[^"]*"[^"]*")*[^"]*$)')
"""A comma outside quotes that is followed by a scheme's name, and not by a parameter."""


class UnknownLogin(Exception):
    """The server offers neither Basic alone nor a kind of Digest that httpx has."""


class Answer:
    """A server's last answer, with its body still to come. A failure to read it is an OSError."""

    def __init__(self, response: http.client.HTTPResponse) -> None:
        self._response = response
        self.status, self.length = response.status, response.length
        self.kind: str = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()

    def chunks(self) -> Iterator[bytes]:
        """Each as soon as it arrives."""
        with _as_system_errors():
            yield from iter(lambda: self._response.read1(1 << 16), b"")
            if self._response.length:
                raise http.client.IncompleteRead(b"")

    def close(self) -> None:
        self._response.close()


def request(address: Address, patience: float) -> Answer:
    """Follows redirects within the server, and logs in when it is asked to."""

    def send(asked: httpx.Request) -> http.client.HTTPResponse:
        server = http.client.HTTPConnection(address.host, address.port, timeout=patience)
        if address.scheme == "https":
            server = http.client.HTTPSConnection(
                address.host, address.port, timeout=patience, context=ssl.create_default_context()
            )
        headers = {name.decode(): value for name, value in asked.headers.raw}
        server.request("GET", asked.url.raw_path.decode(), headers=headers)
        response = server.getresponse()
        if server.sock:  # it then closes with the response
            server.sock.close()
        return response

    with _as_system_errors():
        url, logins = httpx.URL(f"{address.scheme}://{address.server}{address.target}"), 0
        for _ in range(_MOST_REDIRECTS):
            response = send(asked := httpx.Request("GET", url, headers=_HEADERS))
            if response.status == http.client.UNAUTHORIZED and address.user:
                if (logins := logins + 1) > _MOST_LOGINS:
                    break
                response.close()
                response = send(_with_login(asked, response.headers, address))
            if response.status // 100 != 3 or "Location" not in response.headers:
                break
            response.close()
            moved = url.join(response.headers["Location"])
            if (moved.scheme, moved.netloc) != (url.scheme, url.netloc) or moved == url:
                break
            url = moved
        return Answer(response)


def _with_login(
    asked: httpx.Request, refusal: http.client.HTTPMessage, address: Address
) -> httpx.Request:
    """By Digest if any is offered, since Basic sends the password itself."""
    offers = [
        o for line in refusal.get_all("WWW-Authenticate", []) for o in _NEXT_OFFER.split(line)
    ]
    cookies = [("Set-Cookie", value) for value in refusal.get_all("Set-Cookie", [])]
    for offer in offers:
        alone = httpx.Response(401, headers=[("WWW-Authenticate", offer), *cookies], request=asked)
        steps = httpx.DigestAuth(address.user, address.password).auth_flow(asked)
        next(steps)
        # httpx raises one of these for an offer that it cannot answer.
        with contextlib.suppress(
            StopIteration, KeyError, NotImplementedError, ValueError, httpx.ProtocolError
        ):
            return steps.send(alone)
    schemes = {offer.strip().partition(" ")[0].lower() for offer in offers}
    if "basic" in schemes and "digest" not in schemes:
        return next(httpx.BasicAuth(address.user, address.password).auth_flow(asked))
    raise UnknownLogin


@contextlib.contextmanager
def _as_system_errors() -> Iterator[None]:
    try:
        yield
    # Their texts may quote the request.
    except (http.client.HTTPException, httpx.InvalidURL, UnicodeError):
        raise OSError("its answer is cut off or not understood") from None
