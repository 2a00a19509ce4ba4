"""What the host says. lines.toml explains its notation."""

import re
import string
from collections.abc import Sequence
from typing import Any

from grammars.language import ENGLISH, Language
from grammars.words.numbers import spell_number


class _Speller(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, tuple | list):
            return _listed([self.format_field(item, "") for item in value], format_spec or "and")
        if not isinstance(value, int):
            return str(value)
        one, _, many = format_spec.partition("/")
        return f"{spell_number(value)} {one if value == 1 else many or (one and one + 's')}".strip()


def entry(key: str, language: Language = ENGLISH) -> Any:
    found: Any = language.part("lines")
    for part in key.split("."):
        found = found[part]
    return found


def shortens(key: str, language: Language = ENGLISH) -> bool:
    """Whether the line has a fuller form for a table that has not heard it."""
    return isinstance(entry(key, language), dict)


def line(key: str, /, *, language: Language = ENGLISH, turn: int = 0, heard: bool = True, **fields: object) -> str:
    """The line, or part of one. Of several wordings, `turn` picks in rotation."""
    wordings = entry(key, language)
    if isinstance(wordings, dict):
        wordings = wordings["then" if heard else "first"]
    return fill(wordings if isinstance(wordings, str) else wordings[turn % len(wordings)], **fields)


def title(variant: str, language: Language = ENGLISH) -> str:
    """Records can outlive their game, whose bare name then has to do."""
    return str(entry("title", language).get(variant, variant))


def fill(template: str, /, **fields: object) -> str:
    return _Speller().format(template, **fields)


def as_sentences(text: str) -> str:
    return re.sub(r"(^|[.!?] )([a-z])", lambda found: found[1] + found[2].upper(), " ".join(text.split()))


def duration(seconds: float) -> str:
    minutes, rest = divmod(max(1, round(seconds)), 60)
    key = "seconds" if not minutes else "both" if rest else "minutes"
    return line(f"duration.{key}", minutes=minutes, seconds=rest)


def _listed(items: Sequence[str], joiner: str) -> str:
    if joiner == "," or len(items) < 2:
        return ", ".join(items)
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}"
