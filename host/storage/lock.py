"""The lock against a second host on one state folder."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class LockError(Exception):
    """The state folder is in use, or is no folder."""


@contextmanager
def locked(state_dir: Path) -> Iterator[None]:
    """Lock the folder itself: that needs no writing, and the system lets go when the process dies."""
    try:
        state_dir.mkdir(parents=True, exist_ok=True, mode=0o700)
        folder = os.open(state_dir, os.O_RDONLY | os.O_DIRECTORY)
    except FileExistsError:
        raise LockError(f"{state_dir} is a file. Give --state a folder.") from None
    except OSError:  # nothing can be saved there, so there is nothing to guard; the host says so and plays on
        folder = None
    try:
        if folder is not None:
            _take(folder, state_dir)
        yield
    finally:
        if folder is not None:
            os.close(folder)


def _take(folder: int, state_dir: Path) -> None:
    try:
        fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise LockError(
            f"Another tablehost is already running with {state_dir}. Stop it first "
            "(the service: sudo systemctl stop tablehost), or give this one another folder with --state."
        ) from None
