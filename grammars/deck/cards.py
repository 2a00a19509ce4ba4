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
    lines = Path(__file__).with_name("answers.tsv").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {answer: tuple(cards.split(", ")) for answer, cards in rows}


@cache
def builtin_deck() -> Deck:
    return Deck(tuple(sorted({card for cards in builtin_answers().values() for card in cards}, key=str.lower)))
