"""The one rule that chooses between the templates' reading of a whole sentence and the model's guess.

The reading has the trust of the first row in readings.toml whose traits it has, and stands unless the guess is at
least as likely as that.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from grammars.intents import Intent
from grammars.language import load, suits
from grammars.parsing.names import closest_name, first_names, is_only_a_name
from grammars.parsing.questions import inquires, is_asked
from grammars.parsing.reading import Reading
from grammars.parsing.tokens import word_list, words_of
from grammars.parsing.utterance import Utterance
from grammars.parsing.whole import odd_cards

TELLING_WORDS = 3  # so many of a phrase's own words do not come together by chance


@dataclass(frozen=True)
class Guess:
    chance: float
    intents: tuple[Intent, ...] = ()  # none where the sentence is not for the host
    phrase: str = ""  # that says the same plainly
    in_place: bool = True
    leaves_number: bool = False  # the sentence has one that the phrase has no place for

    @property
    def names(self) -> frozenset[str]:
        return frozenset(intent.name for intent in self.intents)


def choose(traits: "Traits") -> Literal["certain", "reading", "guess"]:
    """Where the reading is certain, the model has not been asked."""

    def has(trait: str) -> bool:
        return bool(getattr(traits, trait.removeprefix("not "))) != trait.startswith("not ")

    trust = next(row["trust"] for row in load("readings")["rows"] if all(map(has, row["traits"])))
    return "certain" if trust == "certain" else "guess" if traits.guess.chance >= trust else "reading"


class Traits:
    """What a row may ask of a reading. Each is worked out only when it is asked for, since the model is slow."""

    def __init__(
        self, reading: Reading, heard: Utterance, moment: str, ask_model: Callable[[], Guess], *, is_untaught: bool
    ) -> None:
        self._reading, self._heard, self._moment, self._ask_model = reading, heard, moment, ask_model
        self._intents, self._first = reading.intents, reading.intents[0]
        self._names = {intent.name for intent in reading.intents}
        self._commands = heard.language.commands
        self.untaught = is_untaught
        self.single = len(reading.intents) == 1
        self.every_word = reading.taken == len(heard.words)
        self.harmless = all(self._commands[name].harmless for name in self._names)
        self.a_list = "cards" in self._first.slots or "names" in self._first.slots
        self.a_pile = "cards" in self._names
        self.odd_cards = any(odd_cards(intent, heard) for intent in reading.intents)
        self.weighty_with_gaps = bool(reading.passed_over and reading.weighty)
        self.lists_are_due = not suits(["thinking", "laying"], moment)

    @cached_property
    def guess(self) -> Guess:
        return self._ask_model()

    @property
    def names_a_game(self) -> bool:
        return any(one.name == "play" and one.slots for one in self._intents) and not inquires(self._heard.words)

    @property
    def read_out(self) -> bool:
        return any(is_listed(intent, self._heard) for intent in self._intents)

    @property
    def stray_cards(self) -> bool:
        return any(odd_cards(one, self._heard) and not is_listed(one, self._heard) for one in self._intents)

    @property
    def mends_a_word(self) -> bool:
        """It spells a name, or replaces a card that is known."""
        heard, slots = self._heard, self._first.slots
        is_spelt = "name" in slots and not set(load("names")["spelling_words"]).isdisjoint(heard.words)
        return is_spelt or words_of(slots.get("old", "")) in heard.known_cards

    @property
    def telling(self) -> bool:
        """Enough of its words are the phrase's own, or it is just what the moment waits for."""
        heard, first, now = self._heard, self._first, self._heard.language.moments[self._moment]
        values = (one for value in first.slots.values() for one in (value if isinstance(value, tuple) else (value,)))
        given = [value for value in values if isinstance(value, str) and not _is_a_person(value, heard)]
        free = sum(len(words_of(value)) for value in given) * has_free_words(first, heard)
        awaited = first.name in now.bare or (first.name in now.expected and free == 1)
        return self._reading.taken - free >= TELLING_WORDS or (self.every_word and (awaited or not free))

    @property
    def several_in_full(self) -> bool:
        """Every word belongs to one of several commands, which have at least two words each on average."""
        is_exact = self.every_word and not self._reading.passed_over
        is_free = any(has_free_words(intent, self._heard) for intent in self._intents)
        return not self.single and is_exact and not is_free and self._reading.taken >= 2 * len(self._intents)

    @property
    def scraps(self) -> bool:
        """It is made of free or scattered words."""
        is_scattered = not self.single or self._reading.taken == 1 or self._reading.passed_over
        return bool(is_scattered or has_free_words(self._first, self._heard))

    @property
    def guess_is_talk(self) -> bool:
        return not self.guess.intents

    @property
    def guess_is_an_unasked_rule(self) -> bool:
        return "rule" in self.guess.names and not is_asked(self._heard)

    @property
    def guess_is_a_pile(self) -> bool:
        return "cards" in self.guess.names

    @property
    def guess_has_another_first_card(self) -> bool:
        return bool(self.guess.intents[0].slots["cards"][0] != self._intents[-1].slots.get("cards", ("",))[0])

    @property
    def guess_agrees(self) -> bool:
        guessed = self.guess.names
        both_plan = all(self._commands[name].role == "plan" for name in self._names | guessed)
        return bool(guessed & self._names or (guessed and both_plan))


def has_free_words(intent: Intent, heard: Utterance) -> bool:
    """Whether a slot took words that the host has no reason to expect."""
    named = [who for who in intent.slots.get("who", ()) if isinstance(who, str)]
    strangers = [who for who in named if not closest_name(who, heard.players) and who not in heard.text[1:]]
    given = intent.slots.keys() & {"cards", "names", "name", "team_name", "theme", "new"}
    return bool(strangers or given or odd_cards(intent, heard))


def is_listed(intent: Intent, heard: Utterance) -> bool:
    """Cards or names that are properly read out: set apart, and each fit to be one."""
    if names := intent.slots.get("names"):
        return not word_list("joiners").isdisjoint(heard.words) and any(map(is_only_a_name, names))
    cards, odd = intent.slots.get("cards", ()), odd_cards(intent, heard)
    divider = "|".join([r"[^\w\s]", *word_list("joiners")])
    apart = all(re.search(rf"{re.escape(card)}\s*({divider})", heard.text.lower()) for card in cards[:-1])
    small = word_list("small_words") | word_list("sentence_words") | word_list("soft")
    is_order = (
        bool(cards) and cards[0] in word_list("orders") and cards[-1] in odd and not _is_a_command(cards[-1], heard)
    )
    cores = [[word for word in words_of(card) if word not in word_list("leaning")] for card in odd]  # "made of metal"
    fit = all(len(core) <= 2 and small.isdisjoint(core) for core in cores)
    long_ones = sum(len(core) > 1 for core in cores)
    closed = not word_list("joiners").isdisjoint(heard.words)
    return bool(cards) and apart and fit and not is_order and long_ones <= closed * (len(odd) < len(cards))


def _is_a_command(card: str, heard: Utterance) -> bool:
    """Nobody tells a child to "stop and go"."""
    return any(card in command.say for command in heard.language.commands.values())


def _is_a_person(name: str, heard: Utterance) -> bool:
    return name in heard.players or name in first_names()
