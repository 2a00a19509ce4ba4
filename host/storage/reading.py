"""What one stored file holds, and what state it is in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, Literal

from host.storage.codec import FORMAT, ForeignError, Saved, decode, documents, encode, texts_in, unknown_fields
from host.storage.saved import Game

Condition = Literal["absent", "sound", "damaged", "newer", "unreadable"]


@dataclass(frozen=True)
class Reading(Generic[Saved]):
    path: Path
    condition: Condition
    value: Saved | None = None  # the last that is sound
    unknown: object = None  # its fields that this version has no use for
    content: bytes = b""
    texts: frozenset[str] = frozenset()  # in any of its lines
    reason: str = ""  # why it must be left alone

    @property
    def is_held(self) -> bool:
        """Nothing may be written over it."""
        return self.condition in ("newer", "unreadable")

    @property
    def complaint(self) -> str:
        mend = "Update tablehost, or move it away" if self.condition == "newer" else "Check its owner and the disk"
        return f"{self.path} {self.reason}, so it is left as it is and nothing is saved in it. {mend}."


def read(kind: type[Saved], path: Path, games: Mapping[str, type[Game]]) -> Reading[Saved]:
    try:
        content = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return Reading(path, "absent")
    except OSError as error:
        return Reading(path, "unreadable", reason=f"cannot be read ({error.strerror})")
    if any(int(number) > FORMAT for number in re.findall(rb'"format"\s*:\s*([0-9]{1,9})', content)):
        return Reading(path, "newer", reason="is in a newer format")  # which need not be JSON throughout
    found = list(documents(content))
    if found[1:] and found[-1] is None and not content.endswith(b"\n"):
        found.pop()  # torn by a power cut, and so never announced
    for passed_over, document in enumerate(reversed(found)):
        try:
            value = decode(kind, document, games)
        except ForeignError as error:
            return Reading(path, "newer", reason=str(error))
        if value:
            unknown, texts = unknown_fields(document, encode(value)), frozenset(texts_in(found))
            return Reading(path, "damaged" if passed_over else "sound", value, unknown, content, texts)
    return Reading(path, "damaged", content=content)
