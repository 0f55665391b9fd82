"""HTTP with patience: time-outs, growing pauses, Retry-After, and cut transfers resumed."""

import threading
from collections.abc import Callable
from email.message import Message
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import HTTPError
from urllib3.util import Retry

from satscope import __version__
from satscope.pipeline.download.settings import DownloadSettings

_BUSY = (408, 429, 502, 503, 504)  # not 500, which is how GBD rejects a query
_LONGEST_WAIT = 600
_CHUNK_BYTES = 1 << 16


class FetchError(Exception):
    """A URL did not give what was asked for."""


class UnavailableError(FetchError):
    """The server is out of reach, busy or cut off; a later try may succeed."""


class Client:
    def __init__(self, settings: DownloadSettings) -> None:
        self.stopped = threading.Event()
        self._timeout = settings.timeout_seconds
        self._retry = Retry(
            settings.retries,
            status_forcelist=_BUSY,
            backoff_factor=1,
            backoff_jitter=0.5,
            retry_after_max=_LONGEST_WAIT,
            raise_on_status=False,
        )
        self.session = requests.Session()
        self.session.headers["User-Agent"] = f"satscope/{__version__}"
        self.session.headers["Accept-Encoding"] = "identity"
        for scheme in ("http://", "https://"):
            self.session.mount(scheme, HTTPAdapter(max_retries=self._retry))

    def save(self, url: str, target: Path, advance: Callable[[int], None] = lambda _: None) -> str:
        """Write the body to `target`, and return the file name that the server suggests.

        Raises `FetchError` for the server's faults, and `OSError` for those of the disk.
        """
        retry = self._retry
        with target.open("wb") as file:
            while True:
                with self._open(url, file.tell()) as response:
                    if response.status_code != requests.codes.partial_content:
                        file.seek(0)
                        file.truncate()
                    try:
                        for chunk in response.iter_content(_CHUNK_BYTES):
                            if self.stopped.is_set():
                                raise FetchError("the download was stopped")
                            advance(file.write(chunk))
                        return _suggested_name(response)
                    except requests.RequestException as error:
                        if not retry.total:
                            cause = f"the transfer broke off ({_cause(error)})"
                            raise UnavailableError(cause) from None
                retry = retry.increment("GET", url)
                retry.sleep()

    def _open(self, url: str, offset: int) -> requests.Response:
        headers = {"Range": f"bytes={offset}-"} if offset else {}
        try:
            response = self.session.get(url, headers=headers, stream=True, timeout=self._timeout)
            if response.ok:
                return response
            with response:
                plain = response.headers.get("Content-Type", "").startswith("text/plain")
                text = next(response.iter_content(500), b"") if plain else b""
        except (requests.ConnectionError, requests.Timeout) as error:
            raise UnavailableError(f"the server does not answer ({_cause(error)})") from None
        except (requests.RequestException, HTTPError, ValueError) as error:
            raise FetchError(_cause(error)) from None
        said = one_line(text.decode(errors="replace") or response.reason or "")
        kind = UnavailableError if response.status_code in _BUSY else FetchError
        raise kind(f"the server answers {response.status_code}: {said}")


def one_line(text: str) -> str:
    """A server's text without the characters that would steer a terminal."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _suggested_name(response: requests.Response) -> str:
    header = Message()
    header["Content-Disposition"] = response.headers.get("Content-Disposition", "")
    return header.get_filename("")


def _cause(error: BaseException) -> str:
    while inner := error.__cause__ or error.__context__:
        error = inner
    return one_line(getattr(error, "strerror", None) or str(error))[:200]
