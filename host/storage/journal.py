"""The state folder: the journal of the game in hand, and the memory of earlier games.

Each line of the journal holds the game's set-up and all its outcomes so far, so the last sound line is all that
loading needs, and a line torn by a power cut loses only what had not been announced.
"""

import json
import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from host.storage.codec import Document, Saved, encode, texts_in, unknown_fields
from host.storage.files import append_to, draft_of, replace_file, set_aside, set_aside_from
from host.storage.reading import Condition, Reading, read
from host.storage.records import all_records, joined
from host.storage.saved import GameFormat, Memory, Sitting

LONGEST_JOURNAL = 2000  # lines; then it starts afresh from the latest
log = logging.getLogger(__name__)


class HeldError(Exception):
    """A file is newer than this version, or cannot be read, and so must be left alone."""

    def __init__(self, reading: Reading[Any]) -> None:
        super().__init__(reading.complaint)
        self.condition = reading.condition


class Journal:
    def __init__(self, folder: Path, games: Sequence[GameFormat]) -> None:
        """Reads what can be read, and writes nothing."""
        self._games, self._copy = games, folder / "records-copy.json"
        # Both as they stand on disk.
        self._game = self._read(Sitting, folder / "game.jsonl")
        self._records = self._read(Memory, folder / "records.json")
        self._lines = 0  # that this program has written; until then the journal cannot safely be added to
        self._copied = False
        self._taken_back: list[Path] = []  # to be removed once all is saved
        self.conditions: set[Condition] = {self._game.condition, self._records.condition}
        self.memory, self.sitting = self._stored_memory(), self._game.value
        if not (self._game.is_held or self._records.is_held):
            self._take_back()

    def notices(self) -> list[str]:
        """What the household should know about its files."""
        held = [one.complaint for one in (self._game, self._records) if one.is_held]
        damaged = [one.path for one in (self._game, self._records) if one.condition == "damaged"]
        aside = [path for path in self._set_aside() if path not in self._taken_back]
        return [
            *held,
            *(
                f"{path} is damaged. What can be read of it is kept, and the host will set it aside."
                for path in damaged
            ),
            *(f"{path} could not be read, and was set aside. Delete it if nothing is missing." for path in aside),
        ]

    def recovered(self, memory: Memory) -> Memory:
        """With the stored records, if they could not be read before and now can."""
        if self._records.condition != "unreadable":
            return memory
        self._records = self._read(Memory, self._records.path)
        return joined(self._stored_memory(), memory)

    def save_memory(self, memory: Memory) -> None:
        """After an error, the next call catches up. That holds for `save_game` too."""
        stored = self._records
        if stored.is_held:
            raise HeldError(stored)
        is_current = memory == (stored.value or Memory()) and stored.condition != "damaged"
        if not is_current:
            document = encode(memory, stored.unknown)
            self._replace(stored, content := _line(document))
            self._records = Reading(stored.path, "sound", memory, unknown_fields(document, encode(memory)), content)
        if self._records.value and not (is_current and self._copied):
            self._copied = False
            replace_file(self._copy, self._records.content)
            self._copied = True

    def save_game(self, sitting: Sitting | None, *, may_replace: bool = True) -> bool:
        """Whether it is now on disk. Another game may be replaced only once its record is safe."""
        stored = self._game
        if stored.is_held:
            raise HeldError(stored)
        if sitting is None:
            if stored.condition == "damaged":
                self._replace(stored, None)
                self._game = Reading(stored.path, "absent")
            return True
        sitting = next(one for one in self._games if sitting.game.variant in one.variants).as_saved(sitting)
        is_same_game = stored.value is not None and stored.value.number == sitting.number
        if stored.value and not (is_same_game or may_replace):
            return False
        if sitting != stored.value or stored.condition == "damaged" or not self._lines:
            self._write_game(sitting, is_same_game=is_same_game)
        return True

    def tidy(self) -> None:
        """All is saved, so the files that were taken back are no longer needed."""
        while self._taken_back:
            self._taken_back.pop().unlink(missing_ok=True)

    def erase(self) -> None:
        """Every copy of the records, and of every game but an unfinished one in hand."""
        aside: list[Reading[Any]] = [self._read(Sitting, path) for path in set_aside_from(self._game.path)]
        aside += [self._read(Memory, path) for path in set_aside_from(self._records.path)]
        in_use: list[Reading[Any]] = [self._game, self._records]
        for one in in_use + aside:
            if one.condition == "newer" or (one is self._game and one.is_held):
                raise HeldError(one)
        unfinished = self.sitting if self.sitting and not self.sitting.game.over else None
        if unfinished:
            self._game = replace(self._game, condition="sound")
            self._write_game(unfinished, is_same_game=self._game.value == unfinished)
        files = [self._copy, self._records.path, *[self._game.path] * (not unfinished)]
        for path in (*(one.path for one in aside), *files, *map(draft_of, (*files, self._game.path))):
            path.unlink(missing_ok=True)

    def _read(self, kind: type[Saved], path: Path) -> Reading[Saved]:
        return read(kind, path, {variant: game.saved for game in self._games for variant in game.variants})

    def _stored_memory(self) -> Memory:
        if self._records.condition == "damaged" and (copy := self._read(Memory, self._copy)).value:
            self._records = replace(self._records, value=copy.value, unknown=copy.unknown)
        return self._records.value or Memory()

    def _set_aside(self) -> list[Path]:
        return [*set_aside_from(self._records.path), *set_aside_from(self._game.path)]

    def _take_back(self) -> None:
        """Format 1 took a file for damaged if it was indented, had a field too many, or could not be opened."""
        for path in reversed(set_aside_from(self._records.path)):
            if (found := self._read(Memory, path)).condition == "sound" and found.value:
                self.memory = joined(found.value, self.memory)
                self._taken_back.append(path)
        for path in reversed(set_aside_from(self._game.path)):
            if (other := self._read(Sitting, path)).condition != "sound" or not (old := other.value):
                continue
            if old.game.over:
                self.memory = joined(Memory(records=all_records(Memory(), old, self._games)), self.memory)
            elif self.sitting and not self.sitting.game.over:
                continue  # it waits until the game in hand is over
            else:
                self.memory = replace(self.memory, records=all_records(self.memory, self.sitting, self._games))
                numbers = (one.number for one in (*self.memory.records, self.sitting) if one)
                self.sitting = replace(old, number=max(numbers, default=0) + 1)
            self._taken_back.append(path)

    def _write_game(self, sitting: Sitting, *, is_same_game: bool) -> None:
        stored = self._game
        document = encode(sitting, stored.unknown if is_same_game else None)
        texts, lines, self._lines = frozenset(texts_in(document)), self._lines, 0
        # Words that were taken back must not stay behind in earlier lines.
        if is_same_game and 0 < lines < LONGEST_JOURNAL and stored.texts <= texts and stored.path.exists():
            append_to(stored.path, _line(document))
            self._lines = lines + 1
        else:
            self._replace(stored, _line(document) * 2)  # so that there is always a line to fall back on
            self._lines = 2
        self._game = Reading(stored.path, "sound", sitting, unknown_fields(document, encode(sitting)), texts=texts)

    def _replace(self, stored: Reading[Any], content: bytes | None) -> None:
        """A damaged file stays in its place until both its copy and its successor are whole."""
        if stored.condition == "damaged":
            log.warning("%s is damaged; it is kept as %s", stored.path, set_aside(stored.path, stored.content).name)
        if content is None:
            stored.path.unlink(missing_ok=True)
        else:
            replace_file(stored.path, content)


def _line(document: Document) -> bytes:
    return json.dumps(document, separators=(",", ":")).encode() + b"\n"
