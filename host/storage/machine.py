"""What the state folder keeps about the machine: its silent speakers, and why the host last stopped."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from host.storage.files import replace_file

SILENT_SPEAKERS, LAST_FAULT = "silent-speakers.txt", "last-fault.txt"


def silent_speakers(state: Path) -> tuple[str, ...]:
    return tuple(_text(state / SILENT_SPEAKERS).splitlines())


def note_silent_speakers(state: Path, labels: Iterable[str]) -> None:
    _write(state / SILENT_SPEAKERS, "".join(f"{label}\n" for label in labels))


def last_fault(state: Path) -> str:
    return _text(state / LAST_FAULT).strip()


def note_fault(state: Path, fault: str) -> None:
    """Raspberry Pi OS forgets its log at a reboot. An empty `fault` forgets the last one."""
    _write(state / LAST_FAULT, fault and f"{time.strftime('%Y-%m-%d %H:%M')}: {fault}\n")


def _text(path: Path) -> str:
    try:
        return path.read_text("utf-8", "replace")
    except OSError:
        return ""


def _write(path: Path, text: str) -> None:
    with suppress(OSError):  # the host says elsewhere that it cannot save
        replace_file(path, text.encode()) if text else path.unlink()
