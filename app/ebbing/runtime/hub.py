"""Files from the Hugging Face Hub. This is the only code in ebbing that touches the network.

It speaks plain HTTP, so that a download can be watched, cancelled and resumed, and sends nothing but the
request. Like the Hub's own client it honours HF_ENDPOINT, HF_TOKEN, HF_HUB_OFFLINE and the proxy variables.
"""

import functools
import hashlib
import json
import os
import re
import ssl
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPException, HTTPMessage, HTTPResponse
from pathlib import Path
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import quote, urlsplit
from urllib.request import Request

import certifi

from ebbing.errors import ModelError

CHUNK = 1 << 20
LINKED_SIZE = "X-Linked-Size"
ANSWER_SECONDS = 20
STALL_SECONDS = 60
ATTEMPTS = 3  # in a row, without a new byte


class HubError(ModelError):
    """The Hub can't be reached, or won't give a file."""


@dataclass(frozen=True, slots=True)
class RemoteFile:
    repository: str
    name: str
    size: int
    etag: str  # for a large file, its SHA-256

    def partial(self, target: Path) -> Path:
        """Named after the content, so that two versions of a file are never joined."""
        version = hashlib.sha256(f"{self.etag} {self.size}".encode()).hexdigest()[:12]
        return target.with_name(f"{target.name}.{version}.part")

    def held(self, target: Path) -> int:
        """How many of its bytes are already here."""
        if _size(target) == self.size:
            return self.size
        return min(_size(self.partial(target)), self.size)


def list_files(repository: str) -> list[str]:
    with _asking(repository), _open(f"api/models/{quote(repository)}", "GET", ANSWER_SECONDS) as response:
        try:
            return [str(file["rfilename"]) for file in json.load(response)["siblings"]]
        except (ValueError, KeyError, TypeError):
            raise HubError(f"{_host()} did not list the files of {repository}.") from None


def describe(repository: str, name: str) -> RemoteFile:
    with _asking(repository), _open(_route(repository, name), "HEAD", ANSWER_SECONDS) as response:
        headers = response.headers
    is_page = headers.get_content_type() == "text/html"
    size = headers.get(LINKED_SIZE) or ("" if is_page else headers.get("Content-Length", ""))
    if not size.isdecimal():
        raise HubError(f"{_host()} did not answer with {name}. Does this network need a sign-in?")
    etag = headers.get("X-Linked-ETag") or headers.get("ETag", "")
    return RemoteFile(repository, name, int(size), etag.removeprefix("W/").strip('"'))


def download(file: RemoteFile, target: Path, report: Callable[[int], None]) -> None:
    """Fetch what is missing of `file`. `target` appears only once it is whole."""
    if target.exists() and _size(target) == file.size:
        return
    partial = file.partial(target)
    partial.parent.mkdir(parents=True, exist_ok=True)
    for outdated in target.parent.glob(f"{target.name}.*.part"):
        if outdated != partial:
            outdated.unlink()
    _fill(file, partial, report)
    if not _is_intact(file, partial):
        partial.unlink()
        raise HubError(f"{file.name} arrived damaged and was discarded. Try again.")
    partial.replace(target)


def _fill(file: RemoteFile, partial: Path, report: Callable[[int], None]) -> None:
    partial.touch()
    failures, furthest = 0, _size(partial)
    while _size(partial) < file.size:
        try:
            _append(file, partial, report)
        except HubError as error:
            failures = 0 if _size(partial) > furthest else failures + 1
            furthest = max(furthest, _size(partial))
            if failures == ATTEMPTS:
                raise HubError(f"{error} What has arrived is kept, and the next try resumes.") from None


def _append(file: RemoteFile, partial: Path, report: Callable[[int], None]) -> None:
    with _asking(file.repository):
        response = _open(_route(file.repository, file.name), "GET", STALL_SECONDS, start=_size(partial))
    with response, partial.open("ab" if response.status == HTTPStatus.PARTIAL_CONTENT else "wb") as output:
        while output.tell() < file.size:
            with _asking(file.repository):
                chunk = response.read1(CHUNK)
            if not chunk:
                raise HubError(f"The connection to {_host()} broke during {file.name}.")
            output.write(chunk)
            report(min(output.tell(), file.size))
        output.flush()
        os.fsync(output.fileno())


def _is_intact(file: RemoteFile, path: Path) -> bool:
    if _size(path) != file.size:
        return False
    if not re.fullmatch("[0-9a-f]{64}", file.etag):
        return True
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() == file.etag


class _Redirects(urllib.request.HTTPRedirectHandler):
    def http_error_302(self, req: Request, fp: Any, code: int, msg: str, headers: HTTPMessage) -> Any:
        """The Hub gives a large file's size and checksum with the redirect to its storage."""
        if req.get_method() == "HEAD" and LINKED_SIZE in headers:
            return fp
        return super().http_error_302(req, fp, code, msg, headers)

    def redirect_request(
        self, req: Request, fp: Any, code: int, msg: str, headers: Any, newurl: str
    ) -> Request:
        return _request(newurl, req.get_method(), dict(req.headers))


def _open(route: str, method: str, timeout: int, start: int = 0) -> HTTPResponse:
    if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "on", "true", "yes"):
        raise HubError("HF_HUB_OFFLINE is set, so nothing can be downloaded.")
    opener = urllib.request.build_opener(urllib.request.HTTPSHandler(context=_trust()), _Redirects)
    headers = {"User-Agent": "ebbing"} | ({"Range": f"bytes={start}-"} if start else {})
    response: HTTPResponse = opener.open(_request(f"{_endpoint()}/{route}", method, headers), timeout=timeout)
    return response


@functools.cache
def _trust() -> ssl.SSLContext:
    trust = ssl.create_default_context()
    trust.load_verify_locations(certifi.where())  # some builds of Python come without root certificates
    return trust


def _request(url: str, method: str, headers: dict[str, str]) -> Request:
    request = Request(url, headers=headers, method=method)
    if (token := os.environ.get("HF_TOKEN")) and url.startswith(f"{_endpoint()}/"):
        request.add_unredirected_header("Authorization", f"Bearer {token.strip()}")
    return request


@contextmanager
def _asking(repository: str) -> Iterator[None]:
    try:
        yield
    except HTTPError as error:
        error.close()
        verb = {401: "refused", 403: "refused", 404: "does not have"}.get(error.code, "could not serve")
        raise HubError(f"{_host()} {verb} {repository} (HTTP {error.code}).") from None
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if isinstance(error, URLError) else error
        raise HubError(f"Can't reach {_host()}: {getattr(cause, 'strerror', None) or cause}.") from None


def _endpoint() -> str:
    return (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")


def _host() -> str:
    return urlsplit(_endpoint()).hostname or _endpoint()


def _route(repository: str, name: str) -> str:
    return f"{quote(repository)}/resolve/main/{quote(name)}"


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
