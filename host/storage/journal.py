"""The state folder: the journal of the game in hand, and the memory of earlier games.

Each line of the journal holds the game's set-up and all its outcomes so far, so the last sound line is all that
loading needs, and a line torn by a power cut loses only what had not been announced.
"""

import json
import logging
import os
import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TypeVar

from host.storage.codec import decode
from host.storage.files import replace_file, set_aside
from host.storage.saved import Game, GameFormat, Memory, Sitting

FORMAT = 1
LONGEST_JOURNAL = 2000  # lines; then it starts afresh from the latest
T = TypeVar("T", Memory, Sitting)
log = logging.getLogger(__name__)


class _NewerFormatError(Exception):
    """A file that this version cannot read, and so must not delete."""


class Journal:
    def __init__(self, folder: Path, games: Sequence[GameFormat]) -> None:
        self._types = {variant: game.saved for game in games for variant in game.variants}
        self._game_file = folder / "game.jsonl"
        self._memory_file = folder / "records.json"
        self._memory = Memory()  # as they stand on disk
        self._sitting: Sitting | None = None
        self._lines = 0  # 0 where the journal cannot safely be added to
        self._damaged: list[Path] = []
        self._newer: list[Path] = []

    def peek(self) -> tuple[Memory, Sitting | None]:
        """Read what can be read, and write nothing."""
        self._damaged, self._newer = [], []
        self._memory = self._read(Memory, self._memory_file)[0] or Memory()
        self._sitting, self._lines = self._read(Sitting, self._game_file)
        return self._memory, self._sitting

    @property
    def found_damage(self) -> bool:
        return bool(self._damaged)

    def save(self, memory: Memory, sitting: Sitting | None) -> None:
        """Put whatever has changed on disk before returning. After an OSError, the next call catches up."""
        while self._damaged:
            path = self._damaged[-1]
            if os.path.lexists(path):
                log.warning("%s is damaged, or from a newer tablehost; it is kept as %s", path, set_aside(path).name)
            self._damaged.pop()
            if path == self._game_file:
                self._sitting = None
            else:
                self._memory = Memory()
        # The memory first: when a new game replaces the journal, the last game's record is already safe.
        if memory != self._memory:
            replace_file(self._memory_file, _encode(memory))
            self._memory = memory
        if sitting and sitting != self._sitting:
            self._write_game(sitting)

    def erase(self, *, game_too: bool) -> None:
        """A game that cannot be read may be an unfinished one, so it stays."""
        self.peek()
        if self._newer:
            raise _NewerFormatError(
                f"{self._newer[0]} is in a newer format, so nothing was erased. Update tablehost, or delete it."
            )
        self._memory_file.unlink(missing_ok=True)
        if game_too and self._game_file not in self._damaged:
            self._game_file.unlink(missing_ok=True)

    def _write_game(self, sitting: Sitting) -> None:
        same_game = self._sitting is not None and self._sitting.number == sitting.number
        lines, self._lines = self._lines, 0
        if same_game and 0 < lines < LONGEST_JOURNAL and self._game_file.exists():
            with self._game_file.open("ab") as file:
                file.write(_encode(sitting))
                file.flush()
                os.fsync(file.fileno())
            self._lines = lines + 1
        else:
            replace_file(self._game_file, _encode(sitting))
            self._lines = 1
        self._sitting = sitting

    def _read(self, kind: type[T], path: Path) -> tuple[T | None, int]:
        """The last sound line, and the number of lines if another can safely follow them."""
        try:
            content = path.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None, 0
        except OSError:
            content = b""
        if newer := any(int(number) > FORMAT for number in re.findall(rb'"format"\s*:\s*([0-9]{1,9})', content)):
            self._newer.append(path)
        *whole, torn = content.split(b"\n")
        lines = [text for text in (*whole, torn) if text.strip()]
        for passed_over, text in enumerate(reversed(lines)):
            if found := self._decode(kind, text):
                if newer or passed_over > _is_torn(torn):
                    self._damaged.append(path)
                return found, 0 if torn else len(lines)
        self._damaged.append(path)
        return None, 0

    def _decode(self, kind: type[T], text: bytes) -> T | None:
        try:
            data = json.loads(text)
            if not isinstance(data, dict) or data.pop("format", None) != FORMAT:
                return None
            match data:
                case {"game": {"variant": str(variant)}} if variant in self._types:
                    return decode(kind, data, {Game: self._types[variant]})
            return decode(kind, data)
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
            return None


def _is_torn(line: bytes) -> bool:
    """Cut short, and not just lacking its line end."""
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return bool(line.strip())
    return False


def _encode(value: Memory | Sitting) -> bytes:
    return json.dumps({"format": FORMAT, **asdict(value)}, separators=(",", ":")).encode() + b"\n"
