"""What a text would mean at one moment of the game, and how likely it is to be said then."""

import re
from dataclasses import dataclass

from grammars.commands import Intent, left_over, phrases
from grammars.data import load
from grammars.grammar import ENGLISH, Language
from grammars.words import zipf
from host.ears.vocabulary import Vocabulary, sound_of
from host.messages import Heard, Listen, Parsed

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


@dataclass(frozen=True)
class Interpretation:
    text: str
    intents: tuple[Intent, ...] = ()
    listed: bool = False  # one of the moment's short phrases
    chance: float = 1.0
    moment: str = ""  # in which it has these intents
    language: Language = ENGLISH

    @property
    def is_open(self) -> bool:
        """Whether almost any words would have made as much sense."""
        return any(self.language.commands[intent.name].open_ended for intent in self.intents)

    def as_heard(self, began: float, *, woke: bool) -> Heard:
        return Heard(self.text, began, woke, self.sure or not self.intents, Parsed(self.moment, self.intents))

    @property
    def sure(self) -> bool:
        """Open words need not be: the host reads them back."""
        return bool(self.intents) and (self.chance >= SURE or self.is_open)

    @property
    def likely(self) -> bool:
        return self.sure or (bool(self.intents) and self.chance >= WORTH_ASKING)


class Sense:
    def __init__(self, listen: Listen, vocabulary: Vocabulary, *, woke: bool) -> None:
        self.listed = phrases(listen.moment, woke=woke, language=listen.language)
        self.vocabulary = vocabulary.including(listen.hints)
        self._listen, self._woke, self._commands = listen, woke, listen.language.commands
        self._awaits = listen.waits_for in _QUESTIONS or (woke and listen.row.closed)
        self.any_command = woke and not listen.row.closed
        self._meanings: dict[str, Interpretation] = {}
        self._priors: dict[str, float] = {}

    @property
    def hints(self) -> tuple[str, ...]:
        """Hinted words are heard more often, rightly and wrongly, so only rare words and lone numbers are hinted."""
        if self.any_command:
            return (*self._listen.hints, *load("addressing")["hints"])
        return (*self._listen.hints, *self.listed[:HINTED_NUMBERS] * (self._listen.waits_for == "number"))

    def interpret(self, text: str) -> Interpretation:
        if text not in self._meanings:
            listen = self._listen
            intents, listed = listen.understand(text, woke=self._woke), plain(text) in self.listed
            self._meanings[text] = Interpretation(text, intents, listed, moment=listen.moment, language=listen.language)
        return self._meanings[text]

    def prior(self, text: str) -> float:
        if text not in self._priors:
            self._priors[text] = self._weigh(self.interpret(text))
        return self._priors[text]

    def _weigh(self, meaning: Interpretation) -> float:
        if not meaning.intents:
            return 0.0
        length = FURTHER_WORD * (len(meaning.text.split()) - 1)
        if meaning.listed:
            risky = self._commands[meaning.intents[0].name].final and len(sound_of(plain(meaning.text))) <= SHORT
            return LISTED + AWAITED * self._awaits + length + ONE_SHORT_WORD * risky
        if not self._is_whole(meaning):
            return PARTLY
        cards = [card for intent in meaning.intents for card in intent.slots.get("cards", ())]
        fitness = (
            sum(map(self._card, cards)) if cards else length + STRANGE_WORD * self.vocabulary.strange(meaning.text)
        )
        return max(WHOLE + fitness + FURTHER_INTENT * (len(meaning.intents) - 1), PARTLY)

    def _is_whole(self, meaning: Interpretation) -> bool:
        """The grammar also guesses from a few words, which a mishearing often has."""
        if meaning.intents[0].name == "rule":
            return bool(meaning.intents[0].slots["topics"])
        listen = self._listen
        return not left_over(meaning.text, listen.moment, woke=self._woke, names=listen.hints, language=listen.language)

    def _card(self, card: str) -> float:
        if self.vocabulary.has_card(card):
            return KNOWN_CARD
        return OTHER_CARD if " " not in card and zipf(card) >= CARD_ZIPF else ODD_CARD


def plain(text: str) -> str:
    return re.sub("[,.]", "", text.lower())
