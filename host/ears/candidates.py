"""What a text would mean at one moment of the game, and how likely it is to be said then."""

import re
from dataclasses import dataclass
from functools import lru_cache

from grammars.intents import Intent
from grammars.language import ENGLISH, Language, load
from grammars.understand import left_over
from host.ears.cards import JOINER, Cards
from host.ears.fitted import Clues, fitted, score
from host.ears.vocabulary import Vocabulary, sound_of
from host.messages import Heard, Listen, Parsed

HINTED_NUMBERS = 13
_USUAL_CARD = -8.0  # the logarithm of its chance
_ENOUGH_SOUNDS = 6  # a phrase with fewer turns up by accident

_QUESTIONS = ("yes_no", "number", "player", "team", "answer")  # during the count, a "wait" must not be missed


@dataclass(frozen=True)
class Interpretation:
    text: str
    intents: tuple[Intent, ...] = ()
    listed: bool = False  # one of the moment's short phrases
    chance: float = 1.0
    moment: str = ""  # in which it has these intents
    language: Language = ENGLISH
    trails_off: bool = False  # it stops where no sentence can end

    @property
    def is_open(self) -> bool:
        """Whether almost any words would have made as much sense."""
        return any(self.language.commands[intent.name].open_ended for intent in self.intents)

    def as_heard(self, began: float, *, woke: bool) -> Heard:
        return Heard(self.text, began, woke, self.sure or not self.intents, Parsed(self.moment, self.intents))

    @property
    def sure(self) -> bool:
        """Names and other open words need be far less so: the host reads them back."""
        needed = fitted().sure_of_pile if self.is_pile else fitted().sure / (3 if self.is_open else 1)
        return bool(self.intents) and self.chance >= needed

    @property
    def is_pile(self) -> bool:
        return any("cards" in intent.slots for intent in self.intents)

    @property
    def likely(self) -> bool:
        return self.sure or (bool(self.intents) and (self.is_open or self.chance >= fitted().sure / 2))


class Sense:
    def __init__(self, listen: Listen, vocabulary: Vocabulary, *, woke: bool) -> None:
        self.listed = listen.phrases(woke=woke)
        self.vocabulary = vocabulary.including(listen.hints)
        self._listen, self._woke, self._commands = listen, woke, listen.language.commands
        self._awaits = listen.waits_for in _QUESTIONS or (woke and listen.row.closed)
        self.any_command = woke and not listen.row.closed
        self._meanings: dict[str, Interpretation] = {}
        self._clues: dict[str, Clues] = {}
        self.written: set[str] = set()  # only these are worth the time that the model of meanings takes
        self.cards = _cards(vocabulary, listen.known_cards)
        self.expects_cards = "cards" in (listen.row.expected[:1] if woke else ()) + listen.row.bare

    @property
    def hints(self) -> tuple[str, ...]:
        """Hinted words are heard more often, rightly and wrongly, so only rare words and lone numbers are hinted."""
        if self.any_command:
            return (*self._listen.hints, *load("addressing")["hints"])
        return (*self._listen.hints, *self.listed[:HINTED_NUMBERS] * (self._listen.waits_for == "number"))

    def interpret(self, text: str) -> Interpretation:
        if text not in self._meanings:
            listen = self._listen
            intents = listen.understand(text, woke=self._woke, guess=plain(text) in self.written)
            listed = plain(text) in self.listed or listen.is_set_phrase(plain(text))
            self._meanings[text] = Interpretation(text, intents, listed, moment=listen.moment, language=listen.language)
        return self._meanings[text]

    def prior(self, text: str) -> float:
        """The logarithm of how much likelier a text is than talk that means nothing to the host."""
        return score(self.clues_of(text), fitted().thorough)

    def as_a_command(self, text: str) -> float:
        """A rough prior that needs no parsing."""
        return fitted().thorough["strange"] * self.vocabulary.strange(text)

    def as_a_pile(self, text: str) -> float:
        """A rough prior that needs no parsing."""
        cards = re.split(f", | {JOINER} ", text)
        return fitted().thorough["card_chance"] * sum(self.cards.log_chance(card) - _USUAL_CARD for card in cards)

    def clues_of(self, text: str) -> Clues:
        if text not in self._clues:
            self._clues[text] = self._weigh(self.interpret(text))
        return self._clues[text]

    def _weigh(self, meaning: Interpretation) -> Clues:
        if not meaning.intents:
            return {"stray": not self._woke}
        further_words = len(meaning.text.split()) - 1  # Whisper charges for each, though they are no surprise
        if meaning.listed:
            shortness = max(_ENOUGH_SOUNDS - len(sound_of(plain(meaning.text))), 0)
            return {"listed": 1, "awaited": self._awaits, "further_words": further_words, "shortness": shortness}
        if not self._is_whole(meaning):
            return {"partly": 1}
        further = {"further_intents": len(meaning.intents) - 1}
        if cards := [card for intent in meaning.intents for card in intent.slots.get("cards", ())]:
            chance = sum(self.cards.log_chance(card) - _USUAL_CARD for card in cards)
            return further | {"pile": 1, "pile_due": self.expects_cards, "cards": len(cards), "card_chance": chance}
        return further | {"whole": 1, "further_words": further_words, "strange": self.vocabulary.strange(meaning.text)}

    def _is_whole(self, meaning: Interpretation) -> bool:
        """The grammar also guesses from a few words, which a mishearing often has."""
        if meaning.intents[0].name == "rule":
            return bool(meaning.intents[0].slots["topics"])
        listen = self._listen
        return not left_over(meaning.text, listen.moment, woke=self._woke, names=listen.hints, language=listen.language)


@lru_cache(maxsize=2)
def _cards(vocabulary: Vocabulary, seen: tuple[str, ...]) -> Cards:
    return Cards(vocabulary.deck).including(seen)


def plain(text: str) -> str:
    return re.sub("[,.]", "", text.lower())
