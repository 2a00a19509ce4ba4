"""A deck, and the built-in one."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Deck:
    cards: tuple[str, ...]


@cache
def builtin_answers() -> Mapping[str, tuple[str, ...]]:
    """Each answer of the built-in deck with the cards that are true of it, the most telling first."""
    usual, simple = _read("answers.tsv"), children_answers()
    return {word: tuple(dict.fromkeys((*usual.get(word, ()), *simple.get(word, ())))) for word in {**usual, **simple}}


@cache
def children_answers() -> Mapping[str, tuple[str, ...]]:
    """Those that a six-year-old knows, with cards that such a child would find them by."""
    return _read("children.tsv")


def _read(name: str) -> dict[str, tuple[str, ...]]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {answer: tuple(cards.split(", ")) for answer, cards in rows}


@cache
def builtin_deck() -> Deck:
    return Deck(tuple(sorted({card for cards in builtin_answers().values() for card in cards}, key=str.lower)))
