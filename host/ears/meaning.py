"""Weighs what the recognisers make of a clip against what makes sense at this moment of the game."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from audio.files import Samples
from audio.recognisers import Expected, Opinion, Recogniser
from grammars.commands import MOMENTS, Intent, phrases, understand
from host.messages import Listen

# Weights of evidence, in natural logarithms.
LISTED, UNDERSTOOD, ANY_WORDS = 5.0, 4.0, 2.0  # how much likelier each is than talk that means nothing to the host
SOMETHING_ELSE = -6.0  # what nobody guessed
CLEAR_FIT, CLEAR_LEAD = -1.5, 5.0  # the quick recognisers settle it alone
SURE, WORTH_ASKING = 0.8, 0.35  # probabilities

GAME_WORDS = ("Connect Team", "Team Three", "players", "piles", "cards", "objectives")
_OPEN_INTENTS = ("cards", "word", "place", "rule")


@dataclass(frozen=True)
class Reading:
    text: str
    intents: tuple[Intent, ...] = ()
    listed: bool = False  # one of the moment's short phrases
    chance: float = 1.0

    @property
    def sure(self) -> bool:
        """Open words need not be: the host reads them back."""
        return bool(self.intents) and (self.chance >= SURE or self.is_open)

    @property
    def likely(self) -> bool:
        return self.sure or (bool(self.intents) and self.chance >= WORTH_ASKING)

    @property
    def is_open(self) -> bool:
        """Whether almost any words would have made as much sense."""
        return any(intent.name in _OPEN_INTENTS for intent in self.intents)


class Interpreter:
    """The quick recognisers hear every clip; the thorough one only those that they leave in doubt."""

    def __init__(self, quick: Sequence[Recogniser], thorough: Recogniser) -> None:
        self._quick, self._thorough = quick, thorough

    def read(
        self, samples: Samples, listen: Listen, *, woke: bool, wake_word: str = "", runs_on: bool = False
    ) -> Reading:
        """`wake_word` is given where the clip opens with it, and `runs_on` where other talk may follow the command."""
        listed = phrases(listen.moment, woke=woke)
        hints = listed[:8] if MOMENTS[listen.moment].closed or not woke else GAME_WORDS
        expected = Expected(listed, wake_word, (*listen.hints, *hints))

        def reading(text: str) -> Reading:
            intents = understand(text, listen.moment, woke=woke, names=listen.hints)
            return Reading(text, tuple(intents), listed=text.lower() in listed)

        opinions = [recogniser.listen(samples, expected) for recogniser in self._quick]
        fits = _fits(opinions)
        if fits and (clear := _clear([reading(text) for text in fits], fits)):
            return clear
        opinions.append(self._thorough.listen(samples, expected))
        fits = _fits(opinions)
        return _likeliest([reading(text) for text in fits], fits)


def _fits(opinions: Sequence[Opinion]) -> dict[str, float]:
    """Everybody's guesses, judged by everybody."""
    texts = list(dict.fromkeys(text for opinion in opinions for text in opinion.guesses))
    return dict(zip(texts, np.sum([opinion.fit(texts) for opinion in opinions], axis=0), strict=True)) if texts else {}


def _clear(readings: Sequence[Reading], fits: Mapping[str, float]) -> Reading | None:
    best = max(readings, key=lambda reading: fits[reading.text])
    rival = max((fits[other.text] for other in readings if other.intents != best.intents), default=-math.inf)
    return best if best.intents and fits[best.text] > max(CLEAR_FIT, rival + CLEAR_LEAD) else None


def _likeliest(readings: Sequence[Reading], fits: Mapping[str, float]) -> Reading:
    odds = {reading.text: math.exp(fits[reading.text] + _prior(reading)) for reading in readings}
    best = max(readings, key=lambda reading: odds[reading.text])
    agreeing = sum(odds[other.text] for other in readings if other.intents == best.intents)
    chance = agreeing / (sum(odds.values()) + math.exp(SOMETHING_ELSE))
    return replace(best, chance=chance) if best.text else Reading("")


def _prior(reading: Reading) -> float:
    if not reading.intents:
        return 0.0
    return LISTED if reading.listed else ANY_WORDS if reading.is_open else UNDERSTOOD
