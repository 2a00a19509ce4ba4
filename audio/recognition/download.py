"""Downloads that show their progress, outlast a busy server, and go on from where they were cut off."""

import hashlib
import time
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

from huggingface_hub import hf_hub_url
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.file_download import http_get

# Seconds before each further try at a server that is out of order. The library itself retries a 429 or a lost line.
PAUSES = (1.0, 3.0, 9.0, 20.0)


class DownloadError(Exception):
    """A file could not be fetched, or is not the file that was expected."""


class _RefusedError(DownloadError):
    """The server does not have it."""


@dataclass(frozen=True)
class RemoteFile:
    urls: tuple[str, ...]  # the first that has it is used
    sha256: str = ""  # every published file has one

    @property
    def name(self) -> str:
        return self.urls[0].rpartition("/")[2]


def on_the_hub(repository: str, revision: str, path: str, sha256: str) -> RemoteFile:
    """The revision never changes. Some mirrors have only `main`, which the checksum then has to vouch for."""
    return RemoteFile(tuple(hf_hub_url(repository, path, revision=one) for one in (revision, "main")), sha256)


def download(remote: RemoteFile, folder: Path) -> Path:
    """Fetch a file into `folder`. It has its own name only once it is whole and checked."""
    target = folder / remote.name
    if target.is_file() and _is_intact(target, remote):
        return target
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f"{remote.name}.part"
    resumed = partial.exists() and partial.stat().st_size > 0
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
    with path.open("rb") as file:
        return not remote.sha256 or hashlib.file_digest(file, "sha256").hexdigest() == remote.sha256


def _fetch_rest(remote: RemoteFile, partial: Path) -> None:
    for url in remote.urls:
        try:
            return _fetch_from(url, partial)
        except _RefusedError:
            if url == remote.urls[-1]:
                raise
    return None


def _fetch_from(url: str, partial: Path) -> None:
    for pause in (*PAUSES, None):
        with partial.open("ab") as file:
            try:
                return http_get(url, file, resume_size=file.tell(), displayed_filename=partial.stem)
            except HfHubHTTPError as error:
                status = error.response.status_code
                if status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE and file.tell():
                    return None  # nothing is left to fetch
                is_passing = status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.TOO_MANY_REQUESTS
                if pause is None or not is_passing:
                    raise (DownloadError if is_passing else _RefusedError)(f"{url} answered {status}") from error
            except Exception as error:  # the library lets its HTTP client's errors through
                if getattr(error, "errno", None):  # a full disk is no fault of the network
                    raise
                raise DownloadError(f"could not fetch {url} ({error})") from error
        time.sleep(pause)
    return None
