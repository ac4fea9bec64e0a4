"""Asking a camera's HTTP server for a stream: one server, and one try of the password."""

import contextlib
import re
import ssl
from collections.abc import Iterator

import httpx

from placeprint.capture.address import Address

_MOST_REDIRECTS = 10
_HEADERS = {"User-Agent": "placeprint", "Accept-Encoding": "identity", "Connection": "close"}


class UnknownLogin(Exception):
    """The server offers neither Basic nor a kind of Digest that httpx has."""


class Answer:
    """A server's last answer, with its body still to come. A failure to read it is an OSError."""

    def __init__(self, response: httpx.Response) -> None:
        self._response = response
        self.status = response.status_code
        self.kind: str = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
        chunked = "Transfer-Encoding" in response.headers
        length = None if chunked else response.headers.get("Content-Length")
        self.length = None if length is None else int(length)

    def chunks(self) -> Iterator[bytes]:
        """Each as soon as it arrives."""
        with _as_system_errors():
            yield from self._response.iter_raw()

    def close(self) -> None:
        self._response.close()


def request(address: Address, patience: float) -> Answer:
    """Follows redirects within the server, and logs in when it is asked to."""
    # Not httpx's Client, which logs each address with the parameters that may hold a password.
    # A transport also takes no proxy from the environment.
    transport = httpx.HTTPTransport(verify=ssl.create_default_context())
    limits = {"timeout": httpx.Timeout(patience).as_dict()}
    with _as_system_errors():
        url = httpx.URL(f"{address.scheme}://{address.server}{address.target}")
        for _ in range(_MOST_REDIRECTS):
            asked = httpx.Request("GET", url, headers=_HEADERS, extensions=limits)
            response = transport.handle_request(asked)
            if response.status_code == httpx.codes.UNAUTHORIZED and address.user:
                response.close()
                response = transport.handle_request(_with_login(asked, response, address))
            if not response.has_redirect_location:
                break
            response.close()
            moved = url.join(response.headers["Location"])
            if (moved.scheme, moved.netloc) != (url.scheme, url.netloc):
                break
            url = moved
        return Answer(response)


def _with_login(asked: httpx.Request, refusal: httpx.Response, address: Address) -> httpx.Request:
    """By Digest if that is offered, since Basic sends the password itself."""
    offers = refusal.headers.get_list("WWW-Authenticate")
    cookies = [("Set-Cookie", value) for value in refusal.headers.get_list("Set-Cookie")]
    for offer in offers:
        alone = httpx.Response(401, headers=[("WWW-Authenticate", offer), *cookies], request=asked)
        steps = httpx.DigestAuth(address.user, address.password).auth_flow(asked)
        next(steps)
        # How httpx turns down another scheme, an unknown hash or qop, and a malformed offer.
        with contextlib.suppress(
            StopIteration, KeyError, NotImplementedError, ValueError, httpx.ProtocolError
        ):
            return steps.send(alone)
    if any(re.search(r"(^|,)\s*basic\b", offer, re.IGNORECASE) for offer in offers):
        return next(httpx.BasicAuth(address.user, address.password).auth_flow(asked))
    raise UnknownLogin


@contextlib.contextmanager
def _as_system_errors() -> Iterator[None]:
    try:
        yield
    except httpx.TimeoutException:
        raise TimeoutError("timed out") from None
    except httpx.NetworkError as error:
        raise OSError(re.sub(r"^\[\w+ -?\d+\] ", "", str(error)) or "it broke off") from None
    except (httpx.HTTPError, httpx.InvalidURL, ValueError):  # their texts may quote the request
        raise OSError("its answer is cut off or not understood") from None
