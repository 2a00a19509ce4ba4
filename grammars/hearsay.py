"""What the ears and the games need to know about a text, beside its intents."""

import re
from collections.abc import Iterable

from grammars.intents import Intent
from grammars.language import load
from grammars.meaning.model import NOT_FOR_ME, model
from grammars.parsing.piles import known_cards
from grammars.parsing.tokens import words_of
from grammars.words import answer_vocabulary

_NAME_SLOTS = ("name", "names", "lineup")


def is_unfinished(text: str) -> bool:
    """Whether a sentence stops where none can end: "play TEAM3 with", "four players, no"."""
    said = " ".join(re.findall(r"[\w']+", text.lower().replace("\u2019", "'")))
    ends = load("addressing")["unfinished"]
    if any(f" {said}".endswith(f" {end}") for end in ends["whole"]):
        return False
    after_words = (
        any(said.endswith(f" {end}") for end in ends["after_words"]) and said.split()[0] not in ends["replies"]
    )
    return after_words or any(f" {said}".endswith(f" {end}") for end in ends["anywhere"])


def is_plainly_a_card(text: str) -> bool:
    """A card that is known, or one word that could be an answer. A scrap of a sentence is neither."""
    return words_of(text) in known_cards(()) or text.lower() in answer_vocabulary()


def new_names(intents: Iterable[Intent]) -> tuple[str, ...]:
    """The names that are being given. No recogniser can be sure of their spelling, and the host reads them back."""
    values = (intent.slots.get(slot, ()) for intent in intents for slot in _NAME_SLOTS)
    names = (name for value in values for name in (value if isinstance(value, tuple) else (value,)))
    return tuple(name for name in names if isinstance(name, str) and name not in ("", "/"))


def without_spellings(intents: Iterable[Intent]) -> tuple[Intent, ...]:
    """Equal for two hearings that differ only in how they spell the names being given."""

    def blank(value: object) -> object:
        return (
            tuple(map(blank, value))
            if isinstance(value, tuple)
            else ""
            if value != "/" and isinstance(value, str)
            else value
        )

    return tuple(
        Intent(one.name, {key: blank(v) if key in _NAME_SLOTS else v for key, v in one.slots.items()})
        for one in intents
    )


def clarity(text: str, moment: str) -> float:
    """The chance of the likeliest meaning. It is low for a sentence that was garbled in the hearing."""
    return max(model().chances(text, moment).values())


def chance_not_for_host(text: str, moment: str) -> float:
    """From 0 to 1, by the model of meanings."""
    return model().chances(text, moment)[NOT_FOR_ME]
