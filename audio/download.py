"""Downloads that show their progress, and go on from where they were cut off."""

import hashlib
import http.client
import sys
import time
import urllib.error
import urllib.request
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

from tqdm import tqdm

CHUNK_BYTES = 1 << 16
FRUITLESS_TRIES = 3


class DownloadError(Exception):
    """A file could not be fetched, or is not the file that was expected."""


@dataclass(frozen=True)
class RemoteFile:
    url: str
    sha256: str = ""  # every published file has one
    patience: float = 120.0  # seconds that the server may stay silent

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]


def download(remote: RemoteFile, folder: Path) -> Path:
    """Fetch a file into `folder`. It has its own name only once it is whole and checked."""
    target = folder / remote.name
    if target.is_file() and _is_intact(target, remote):
        return target
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f"{remote.name}.part"
    resumed = _size(partial) > 0
    _fetch_rest(remote, partial)
    if resumed and not _is_intact(partial, remote):  # a power cut may have spoilt the first part
        partial.unlink()
        _fetch_rest(remote, partial)
    try:
        check(partial, remote)
    except DownloadError:
        partial.unlink()
        raise
    return partial.replace(target)


def check(path: Path, remote: RemoteFile) -> None:
    if not _is_intact(path, remote):
        raise DownloadError(f"{remote.name} does not have the expected checksum (SHA-256 {remote.sha256})")


def _is_intact(path: Path, remote: RemoteFile) -> bool:
    if not remote.sha256:
        return True
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == remote.sha256


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _fetch_rest(remote: RemoteFile, partial: Path) -> None:
    """Try again while that brings more of the file. A server that never answered is given up at once."""
    answered, fruitless, most = False, 0, _size(partial)
    while True:
        try:
            with _request(remote, _size(partial)) as response:
                answered = True
                _save(response, partial, remote.name)
            return
        except urllib.error.HTTPError as error:
            error.close()
            if error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE and _size(partial):
                return  # nothing is left to fetch
            raise DownloadError(f"{remote.url} answered {error.code} {error.reason}") from error
        except (urllib.error.URLError, http.client.HTTPException, ConnectionError, TimeoutError) as error:
            fruitless = 0 if _size(partial) > most else fruitless + 1
            most = max(most, _size(partial))
            if not answered or fruitless == FRUITLESS_TRIES:
                raise DownloadError(f"could not fetch {remote.url} ({getattr(error, 'reason', error)})") from error
            time.sleep(fruitless * min(1.0, remote.patience / 10))


def _request(remote: RemoteFile, start: int) -> http.client.HTTPResponse:
    headers = {"User-Agent": "tablehost"} | ({"Range": f"bytes={start}-"} if start else {})
    request = urllib.request.Request(remote.url, headers=headers)
    response: http.client.HTTPResponse = urllib.request.urlopen(request, timeout=remote.patience)
    return response


def _save(response: http.client.HTTPResponse, partial: Path, label: str) -> None:
    start = _size(partial) if response.status == HTTPStatus.PARTIAL_CONTENT else 0
    total = None if response.length is None else start + response.length
    bar = tqdm(desc=label, total=total, initial=start, unit="B", unit_scale=True, file=sys.stderr, mininterval=0.5)
    with bar, partial.open("ab" if start else "wb") as file:
        while chunk := _read(response):
            file.write(chunk)
            bar.update(len(chunk))
    if total is not None and _size(partial) < total:
        raise ConnectionError("the connection was closed early")


def _read(response: http.client.HTTPResponse) -> bytes:
    """Every fault of the network is a `ConnectionError` from here, so that a full disk is not taken for one."""
    try:
        return response.read1(CHUNK_BYTES)
    except OSError as error:
        raise ConnectionError(error) from error
