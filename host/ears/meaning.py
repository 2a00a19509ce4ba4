"""Weighs what the recognisers make of a clip against what makes sense at this moment of the game."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from audio.files import Samples
from audio.recognisers import Expected, Opinion, Recogniser
from grammars.commands import MOMENTS, Intent, phrases, understand
from grammars.data import load
from host.ears.vocabulary import Vocabulary
from host.messages import Listen

# Natural logarithms. How much likelier a text is than talk that means nothing to the host:
LISTED, UNDERSTOOD, NO_RULE = 5.0, 4.0, 0.5
AWAITED = 2.0  # more for a listed reply to a question, or a listed command when only a few count
STRANGE_WORD, FURTHER_INTENT = -1.5, -1.0
# Fits, as in audio.recognisers.
CLEAR_FIT, CLEAR_LEAD = -1.0, 4.0  # the quick recognisers settle it alone
NO_REPLY = -14.0  # they rule out every listed reply
SOMETHING_ELSE = -2.0  # what nobody guessed
QUICK_WEIGHT = 0.5
SURE, WORTH_ASKING = 0.8, 0.45  # probabilities

MENDING_ROUNDS, MENDED_WIDTH, MENDED_KEPT = 2, 12, 2
_QUESTIONS = ("yes_no", "number", "player", "team")
_OPEN_INTENTS = ("cards", "word", "place", "rule")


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
    """What texts would mean at one moment, and how likely each is to be said then."""

    def __init__(self, listen: Listen, vocabulary: Vocabulary, *, woke: bool) -> None:
        self.listed = phrases(listen.moment, woke=woke)
        self.vocabulary = vocabulary.including(listen.hints)
        self._listen, self._woke = listen, woke
        self._awaits = listen.waits_for in _QUESTIONS or (woke and MOMENTS[listen.moment].closed)
        self._readings: dict[str, Reading] = {}

    def reading(self, text: str) -> Reading:
        if text not in self._readings:
            intents = understand(text, self._listen.moment, woke=self._woke, names=self._listen.hints)
            self._readings[text] = Reading(text, tuple(intents), _plain(text) in self.listed)
        return self._readings[text]

    def prior(self, text: str) -> float:
        reading = self.reading(text)
        if not reading.intents:
            return 0.0
        if reading.listed:
            return LISTED + AWAITED * self._awaits
        if reading.intents == (Intent("rule", {"topics": ()}),):
            return NO_RULE
        oddness = STRANGE_WORD * self.vocabulary.strange_words(text) + FURTHER_INTENT * (len(reading.intents) - 1)
        return max(UNDERSTOOD + oddness, NO_RULE)


class Interpreter:
    """The quick recognisers hear every clip; the thorough one only those that they leave in doubt."""

    def __init__(self, quick: Sequence[Recogniser], thorough: Recogniser, vocabulary: Vocabulary) -> None:
        self._quick, self._thorough, self._vocabulary = quick, thorough, vocabulary

    def read(
        self, samples: Samples, listen: Listen, *, woke: bool, wake_word: str = "", runs_on: bool = False
    ) -> Reading:
        """`wake_word` is given where the clip opens with it, and `runs_on` where other talk may follow the command."""
        sense = Sense(listen, self._vocabulary, woke=woke)
        hints = load("addressing")["hints"] if woke and not MOMENTS[listen.moment].closed else ()
        expected = Expected(sense.listed, wake_word, (*listen.hints, *hints))
        quick = [recogniser.listen(samples, expected) for recogniser in self._quick]
        guessed = [text for opinion in quick for text in opinion.guesses]
        fits = _fits(quick, ["", *guessed])
        if clear := _clear(sense, fits):
            return clear
        best = max(fits, key=fits.__getitem__)
        if not woke and (fits[""] > CLEAR_FIT or (fits[best] < NO_REPLY and not listen.free_speech)):
            return Reading("")
        thorough = self._thorough.listen(samples, expected)
        texts = [*thorough.guesses, *(text for text in guessed if fits[text] > fits[best] - 8)]
        if woke and sense.prior(thorough.guesses[0]) < UNDERSTOOD and not runs_on:
            texts += _mended(sense, quick, thorough.guesses)
        texts = list({_plain(text): text for text in reversed(texts)}.values())
        quick_fits = _fits(quick, texts)
        if woke:
            # They miss sounds in a sentence whatever its text, so only their differences count.
            quick_fits = {text: fit - max(quick_fits.values()) for text, fit in quick_fits.items()}
        reading = _likeliest(sense, quick_fits, _fits([thorough], texts))
        return _opening(sense, thorough.guesses[0]) or reading if runs_on and not reading.listed else reading


def _fits(opinions: Sequence[Opinion], texts: Iterable[str]) -> dict[str, float]:
    distinct = list(dict.fromkeys(texts))
    return dict(zip(distinct, np.sum([one.fit(distinct) for one in opinions], axis=0).tolist(), strict=True))


def _clear(sense: Sense, fits: dict[str, float]) -> Reading | None:
    best = sense.reading(max(fits, key=fits.__getitem__))
    rival = max((fit for text, fit in fits.items() if sense.reading(text).intents != best.intents), default=-math.inf)
    return best if best.intents and fits[best.text] > max(CLEAR_FIT, rival + CLEAR_LEAD) else None


def _mended(sense: Sense, quick: Sequence[Opinion], guesses: Sequence[str]) -> list[str]:
    """Texts a swap or two away from the guesses that fit the sound and make more sense."""
    scores: dict[str, float] = {}
    best = list(guesses)
    for _ in range(MENDING_ROUNDS):
        fits = _fits(quick, [*best, *(other for text in best for other in sense.vocabulary.sound_alikes(text))])
        promise = {
            text: QUICK_WEIGHT * fit + STRANGE_WORD * sense.vocabulary.strange_words(text) for text, fit in fits.items()
        }
        for text in sorted(promise, key=promise.__getitem__, reverse=True)[:MENDED_WIDTH]:
            scores[text] = promise[text] + sense.prior(text)
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:MENDED_KEPT]
    return [text for text in best if sense.reading(text).intents]


def _likeliest(sense: Sense, quick: dict[str, float], thorough: dict[str, float]) -> Reading:
    odds = {text: math.exp(QUICK_WEIGHT * quick[text] + thorough[text] + sense.prior(text)) for text in quick}
    best = sense.reading(max(odds, key=odds.__getitem__))
    agreeing = sum(odds[text] for text in odds if sense.reading(text).intents == best.intents)
    return replace(best, chance=agreeing / (sum(odds.values()) + math.exp(SOMETHING_ELSE))) if best.text else best


def _opening(sense: Sense, text: str) -> Reading | None:
    """The command with which a longer text begins: its first sentence, or else a listed phrase."""
    sentence = sense.reading(re.split(r"\.\s", text)[0])
    if sense.prior(sentence.text) > NO_RULE:
        return sentence
    words = sentence.text.split()
    beginnings = (sense.reading(" ".join(words[:size]).rstrip(",")) for size in range(len(words), 0, -1))
    return next((reading for reading in beginnings if reading.listed), None)


def _plain(text: str) -> str:
    return re.sub("[,.]", "", text.lower())
