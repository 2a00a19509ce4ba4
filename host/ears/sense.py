"""What a text would mean at one moment of the game, and how likely it is to be said then."""

import re
from dataclasses import dataclass

from grammars.commands import MOMENTS, Intent, left_over, phrases, understand
from grammars.data import load
from grammars.words import zipf
from host.ears.vocabulary import Vocabulary, sound_of
from host.messages import Listen

# Natural logarithms of how much likelier a text is than talk that means nothing to the host.
LISTED, WHOLE, PARTLY = 4.0, 3.0, 0.5
AWAITED = 2.5  # more for a listed reply to a question, or a listed command when only a few count
FURTHER_WORD = 0.6  # Whisper charges for every word, though a command's words are no surprise
FURTHER_INTENT, STRANGE_WORD = -1.5, -1.5
KNOWN_CARD, OTHER_CARD, ODD_CARD = 1.0, -0.3, -2.0
CARD_ZIPF = 3.3  # rarer words are odd cards
HINTED_NUMBERS = 13

SURE, WORTH_ASKING = 0.7, 0.4  # probabilities
# A round is not ended on a word of so few sounds if another command fits nearly as well.
ONE_SHORT_WORD, SHORT = -3.5, 3

_QUESTIONS = ("yes_no", "number", "player", "team", "answer")  # during the count, a "wait" must not be missed
_OPEN_INTENTS = ("cards", "word", "place", "rule", "perhaps")


@dataclass(frozen=True)
class Reading:
    text: str
    intents: tuple[Intent, ...] = ()
    listed: bool = False  # one of the moment's short phrases
    chance: float = 1.0

    @property
    def is_open(self) -> bool:
        """Whether almost any words would have made as much sense."""
        return any(intent.name in _OPEN_INTENTS for intent in self.intents)

    @property
    def sure(self) -> bool:
        """Open words need not be: the host reads them back."""
        return bool(self.intents) and (self.chance >= SURE or self.is_open)

    @property
    def likely(self) -> bool:
        return self.sure or (bool(self.intents) and self.chance >= WORTH_ASKING)


class Sense:
    def __init__(self, listen: Listen, vocabulary: Vocabulary, *, woke: bool) -> None:
        self.listed = phrases(listen.moment, woke=woke)
        self.vocabulary = vocabulary.including(listen.hints)
        self._listen, self._woke = listen, woke
        self._awaits = listen.waits_for in _QUESTIONS or (woke and MOMENTS[listen.moment].closed)
        self.any_command = woke and not MOMENTS[listen.moment].closed
        self._readings: dict[str, Reading] = {}
        self._priors: dict[str, float] = {}

    @property
    def hints(self) -> tuple[str, ...]:
        """Hinted words are heard more often, rightly and wrongly, so only rare words and lone numbers are hinted."""
        if self.any_command:
            return (*self._listen.hints, *load("addressing")["hints"])
        return (*self._listen.hints, *self.listed[:HINTED_NUMBERS] * (self._listen.waits_for == "number"))

    def reading(self, text: str) -> Reading:
        if text not in self._readings:
            intents = understand(text, self._listen.moment, woke=self._woke, names=self._listen.hints)
            self._readings[text] = Reading(text, tuple(intents), plain(text) in self.listed)
        return self._readings[text]

    def prior(self, text: str) -> float:
        if text not in self._priors:
            self._priors[text] = self._weigh(self.reading(text))
        return self._priors[text]

    def _weigh(self, reading: Reading) -> float:
        if not reading.intents:
            return 0.0
        length = FURTHER_WORD * (len(reading.text.split()) - 1)
        if reading.listed:
            risky = reading.intents[0].name == "finished" and len(sound_of(plain(reading.text))) <= SHORT
            return LISTED + AWAITED * self._awaits + length + ONE_SHORT_WORD * risky
        if not self._is_whole(reading):
            return PARTLY
        cards = [card for intent in reading.intents for card in intent.slots.get("cards", ())]
        fitness = (
            sum(map(self._card, cards)) if cards else length + STRANGE_WORD * self.vocabulary.strange(reading.text)
        )
        return max(WHOLE + fitness + FURTHER_INTENT * (len(reading.intents) - 1), PARTLY)

    def _is_whole(self, reading: Reading) -> bool:
        """The grammar also guesses from a few words, which a mishearing often has."""
        if reading.intents[0].name == "rule":
            return bool(reading.intents[0].slots["topics"])
        return not left_over(reading.text, self._listen.moment, woke=self._woke, names=self._listen.hints)

    def _card(self, card: str) -> float:
        if self.vocabulary.has_card(card):
            return KNOWN_CARD
        return OTHER_CARD if " " not in card and zipf(card) >= CARD_ZIPF else ODD_CARD


def plain(text: str) -> str:
    return re.sub("[,.]", "", text.lower())
