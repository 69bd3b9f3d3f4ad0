"""A polite HTTP client for large files: one connection, its name in every request, and patient retries."""

import base64
import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import NamedTuple, TypeVar

import httpx
import tenacity

from truism import __version__
from truism.errors import DataError, InputError

T = TypeVar("T")

MAX_ATTEMPTS = 8  # in a row, with no byte gained
MAX_WAIT_SECONDS = 600
TIMEOUT_SECONDS = 60

_CONTACT = re.compile(r"https?://[\w.~:/?#@%&=+-]+|[\w.+-]+@[\w-]+(?:\.[\w-]+)+", re.ASCII)
_GOOGLE_MD5 = re.compile(r"md5=([A-Za-z0-9+/]{22}==)")


class Checksum(NamedTuple):
    algorithm: str
    digest: str


class Remote(NamedTuple):
    url: str
    size: int
    validator: str  # the ETag or date that tells this version of the file from others
    checksum: Checksum | None

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]

    def is_copied_in(self, path: Path) -> bool:
        if not path.is_file() or path.stat().st_size != self.size:
            return False
        if self.checksum is None:
            return True
        with path.open("rb") as file:
            return hashlib.file_digest(file, self.checksum.algorithm).hexdigest() == self.checksum.digest


class NotFoundError(DataError):
    """The server has no such file."""


class Client:
    def __init__(self, contact: str | None = None, on_retry: Callable[[str], None] = lambda _: None) -> None:
        if contact and not _CONTACT.fullmatch(contact):
            raise InputError("--contact", f"{contact[:80]!r} is neither an e-mail address nor a web address")
        agent = ["truism/" + __version__, contact and f"({contact})", "httpx/" + httpx.__version__]
        self._on_retry = on_retry
        self._http = httpx.Client(
            headers={"User-Agent": " ".join(filter(None, agent)), "Accept-Encoding": "identity"},
            timeout=TIMEOUT_SECONDS,
            follow_redirects=True,
        )

    def close(self) -> None:
        self._http.close()

    def text(self, url: str) -> str:
        return self._retrying(url, lambda: self._http.get(url).raise_for_status()).text

    def describe(self, url: str, checksum: Checksum | None) -> Remote:
        headers = self._retrying(url, lambda: self._http.head(url).raise_for_status()).headers
        if "Content-Length" not in headers:
            raise DataError(f"{url} cannot be fetched: the server does not give its size")
        if md5 := _GOOGLE_MD5.search(headers.get("X-Goog-Hash", "")):
            checksum = checksum or Checksum("md5", base64.b64decode(md5[1]).hex())
        etag = headers.get("ETag", "W/")  # If-Range takes no weak one
        validator = headers.get("Last-Modified", "") if etag.startswith("W/") else etag
        return Remote(url, int(headers["Content-Length"]), validator, checksum)

    def complete(self, remote: Remote, part: Path, on_size: Callable[[int], None]) -> None:
        """Add to `part` what it lacks. A connection that drops after gaining bytes is no failed attempt."""

        def attempt() -> None:
            try:
                self._append(remote, part, on_size)
            except httpx.TransportError:
                if part.stat().st_size <= held:
                    raise
            if part.stat().st_size <= held:
                raise httpx.ReadError("the reply ended early")

        part.touch()
        while (held := part.stat().st_size) < remote.size:
            self._retrying(remote.url, attempt)

    def _append(self, remote: Remote, part: Path, on_size: Callable[[int], None]) -> None:
        start = part.stat().st_size
        # With nothing to tell a changed file by, two versions could be spliced.
        resumable = start and (remote.validator or remote.checksum)
        resume = {"Range": f"bytes={start}-", "If-Range": remote.validator} if resumable else {}
        headers = {name: value for name, value in resume.items() if value}
        with self._http.stream("GET", remote.url, headers=headers) as reply:
            if reply.raise_for_status().status_code == httpx.codes.PARTIAL_CONTENT:
                fits = reply.headers.get("Content-Range", "").startswith(f"bytes {start}-")
            else:
                start, fits = 0, int(reply.headers.get("Content-Length", remote.size)) == remote.size
            changed = DataError(f"{remote.url} is not the file that the server announced; fetch again")
            if not fits:
                raise changed
            with part.open("ab" if start else "wb") as file:
                for chunk in reply.iter_raw():  # raw, since some servers call a .gz file an encoding
                    if file.tell() + len(chunk) > remote.size:
                        raise changed
                    file.write(chunk)
                    on_size(file.tell())

    def _retrying(self, url: str, request: Callable[[], T]) -> T:
        def report(state: tenacity.RetryCallState) -> None:
            self._on_retry(f"{url}: {_cause(_failure(state))}; trying again in {state.upcoming_sleep:.0f} s")

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_may_pass),
            wait=lambda state: max(2**state.attempt_number, _asked_wait(_failure(state))),
            stop=tenacity.stop_after_attempt(MAX_ATTEMPTS),
            before_sleep=report,
            reraise=True,
        )
        try:
            return retrying(request)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            kind = NotFoundError if _status(error) == httpx.codes.NOT_FOUND else DataError
            raise kind(f"{url} cannot be fetched: {_cause(error)}") from None


def _failure(state: tenacity.RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None


def _status(error: BaseException | None) -> int | None:
    return error.response.status_code if isinstance(error, httpx.HTTPStatusError) else None


def _may_pass(error: BaseException) -> bool:
    if status := _status(error):
        return status in (408, 429, 500, 502, 503, 504) and _asked_wait(error) <= MAX_WAIT_SECONDS
    return isinstance(error, httpx.NetworkError | httpx.TimeoutException | httpx.RemoteProtocolError)


def _asked_wait(error: BaseException | None) -> float:
    """Read Retry-After, which holds seconds or a date."""
    asked = error.response.headers.get("Retry-After", "") if isinstance(error, httpx.HTTPStatusError) else ""
    with suppress(ValueError, TypeError):
        if asked.isdecimal():
            return float(asked)
        return (parsedate_to_datetime(asked) - datetime.now(UTC)).total_seconds()
    return 0


def _cause(error: BaseException | None) -> str:
    if status := _status(error):
        wait = _asked_wait(error)
        asking = f" and asks for a pause of {wait:.0f} s" if wait > MAX_WAIT_SECONDS else ""
        return f"the server answers {status} {httpx.codes.get_reason_phrase(status)}{asking}"
    return str(error) or type(error).__name__
