"""The themes that the built-in deck can deal."""

import tomllib
from collections import Counter
from functools import cache
from pathlib import Path

from grammars.deck.cards import builtin_answers
from grammars.words import normalise
from grammars.words.sameness import forms
from grammars.words.text import content_words

FEWEST_ANSWERS = 7  # for a card to be a theme by itself


@cache
def _table() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name("themes.toml").read_text(encoding="utf-8"))


def themes() -> tuple[str, ...]:
    return tuple(_table())


@cache
def _cards_by_name() -> list[tuple[str, frozenset[str]]]:
    """A theme's own name, then a card, then another name: "birds" is narrower than "animals"."""
    answers = Counter(card for cards in builtin_answers().values() for card in cards[:3])
    return [
        *((name, frozenset(row["cards"])) for name, row in _table().items()),
        *((card, frozenset([card])) for card, count in answers.items() if count >= FEWEST_ANSWERS),
        *((name, frozenset(row["cards"])) for row in _table().values() for name in row["also"]),
    ]


def theme_cards(theme: str) -> frozenset[str]:
    """The cards that put a pile in a theme, as the table worded it. There are none if the deck cannot serve it."""
    said = set[str]().union(*map(forms, content_words(normalise(theme))))
    fitting = (
        cards for name, cards in _cards_by_name() if all(forms(word) & said for word in content_words(normalise(name)))
    )
    return next(fitting, frozenset())
