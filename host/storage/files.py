"""Writing files so that a kill, a power cut or a full disk leaves either the old text or the new."""

import itertools
import os
import stat
from contextlib import suppress
from pathlib import Path


class OutputError(Exception):
    """A file that was named for output must not be replaced."""


def sync_folder(folder: Path) -> None:
    """A new name is only on disk once its folder is."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.new")


def replace_file(path: Path, content: bytes) -> None:
    """It keeps its mode, and its owner as far as this user may."""
    path = path.resolve()  # a link stays a link
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = draft_of(path)
    try:
        with draft.open("wb") as file:
            with suppress(FileNotFoundError, PermissionError):
                old = path.stat()
                os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode))
                os.fchown(file.fileno(), old.st_uid, old.st_gid)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
    sync_folder(path.parent)


def append_to(path: Path, content: bytes) -> None:
    with path.open("ab") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def set_aside_from(path: Path) -> list[Path]:
    """The copies of it that were found damaged, the oldest first."""
    return sorted(path.parent.glob(f"{path.name}.damaged-*"), key=lambda copy: (len(copy.name), copy.name))


def set_aside(path: Path, content: bytes) -> Path:
    """Keep a copy of a damaged file, never over another."""
    for number in itertools.count(1):
        copy = path.with_name(f"{path.name}.damaged-{number}")
        if not copy.exists():
            replace_file(copy, content)
        if os.access(copy, os.R_OK) and copy.read_bytes() == content:
            break
    return copy


def check_output(out: Path, kind: str, openings: tuple[bytes, ...], *inputs: Path | None) -> None:
    """Only an earlier output of the same kind, known by its first bytes, may be replaced."""
    for given in filter(None, inputs):
        if out.resolve() == given.resolve() or (out.exists() and given.exists() and out.samefile(given)):
            raise OutputError(f"{out} would replace {given}, which this command reads. Name another file to write.")
    if out.is_file() and out.stat().st_size:
        with out.open("rb") as file:
            if not file.read(8).startswith(openings):
                raise OutputError(f"{out} is not a {kind}, so it is left as it is. Name another file to write.")
