"""Polite requests: one at a time, paced, limited in size, and retried a few times."""

import math
import os
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, TypeVar

import tenacity

from deception_assets.errors import DeceptionError, InputError

if TYPE_CHECKING:
    import httpx  # slow to import, and most questions make no request

MAX_REPLY_BYTES = 100 << 20  # a day of pitches is about 3 MB
MAX_RETRY_AFTER = 300
REFUSAL_SECONDS = 60  # a host that has refused is left alone for so long

T = TypeVar("T")


class ServiceError(DeceptionError):
    """A request failed."""


class BadReply(ServiceError):
    """A failure that asking again may cure."""

    retries: int | None = None  # fewer than the service allows

    def __init__(self, message: str, retry_after: int = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Unreachable(BadReply):
    """No connection could be made."""

    retries = 2  # someone who is offline should hear so soon


class Refused(ServiceError):
    """The host doesn't serve this client, so nothing more should be asked of it."""


@dataclass
class Service:
    name: str
    address: str
    variable: str  # the environment variable that overrides `address`
    pause: float  # seconds between requests
    timeout: float
    waits: tuple[float, ...]  # seconds before each retry
    _last_request: float = -math.inf
    _refusal: tuple[float, str] = (-math.inf, "")  # until when, and the message

    def get(self, path: str, params: Mapping[str, Any], parse: Callable[[bytes], T]) -> T:
        """Return the parsed reply. `parse` raises `BadReply` to have it asked for again."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(BadReply),
            stop=self._stop,
            wait=self._wait,
            reraise=True,
        )
        return retrying(lambda: parse(self._request(path, params)))

    def _stop(self, state: tenacity.RetryCallState) -> bool:
        error = state.outcome.exception() if state.outcome else None
        return state.attempt_number > len(self.waits[: getattr(error, "retries", None)])

    def _wait(self, state: tenacity.RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        asked = min(error.retry_after, MAX_RETRY_AFTER) if isinstance(error, BadReply) else 0
        return max(asked, self.waits[: state.attempt_number][-1]) * _wait_scale()

    def _request(self, path: str, params: Mapping[str, Any]) -> bytes:
        import httpx

        if time.monotonic() < self._refusal[0]:
            raise Refused(self._refusal[1])
        address = (os.environ.get(self.variable) or self.address).rstrip("/")
        time.sleep(max(0, self._last_request + self.pause * _wait_scale() - time.monotonic()))
        timeout = httpx.Timeout(self.timeout, connect=15)
        try:
            with _client().stream("GET", address + path, params=params, timeout=timeout) as reply:
                return self._body(reply)
        except (httpx.UnsupportedProtocol, httpx.InvalidURL):
            raise InputError(
                f"{self.variable} is {address!r}. Give a scheme and host, as in {self.address}."
            ) from None
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise Unreachable(f"{self.name} can't be reached at {address} ({error})") from None
        except httpx.RequestError as error:
            raise BadReply(f"{self.name}'s reply broke off ({error!r})") from None
        finally:
            self._last_request = time.monotonic()

    def _body(self, reply: "httpx.Response") -> bytes:
        answered = f"{self.name} answered {reply.status_code}"
        if reply.status_code in (401, 403, 406):
            refusal = f"{answered}: it refuses this machine, as it does some data centres"
            self._refusal = time.monotonic() + REFUSAL_SECONDS * _wait_scale(), refusal
            raise Refused(refusal)
        if reply.status_code in (408, 429) or reply.is_server_error:
            retry_after = reply.headers.get("Retry-After", "")
            raise BadReply(answered, int(retry_after) if retry_after.isdecimal() else 0)
        if reply.status_code != 200:
            raise ServiceError(answered)
        body = bytearray()
        for chunk in reply.iter_bytes():
            body += chunk
            if len(body) > MAX_REPLY_BYTES:
                raise ServiceError(f"{self.name}'s reply is over {MAX_REPLY_BYTES >> 20} MB")
        return bytes(body)


@cache
def _client() -> "httpx.Client":
    import httpx

    agent = f"Deception/{version('deception')} (open-source pitcher analysis)"
    return httpx.Client(headers={"User-Agent": agent}, follow_redirects=True)


def _wait_scale() -> float:
    text = os.environ.get("DECEPTION_WAIT_SCALE") or "1"
    with suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise InputError(f"DECEPTION_WAIT_SCALE is {text!r}. Give a number from 0 up, or unset it.")
