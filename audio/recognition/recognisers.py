"""The one interface behind which every recogniser of commands sits.

A fit is a log-likelihood ratio against whatever else the recogniser could make of the sound: about 0 where it hears
just that, and the lower the worse.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from audio.samples import Samples


@dataclass(frozen=True)
class Expected:
    """What a clip is likely to hold."""

    phrases: tuple[str, ...]  # plain lower-case words
    wake_word: str = ""  # known to open the clip; it is left out of every text
    hints: tuple[str, ...] = ()  # names and rare words


@dataclass(frozen=True)
class Spot:
    """Where a word lies in a clip, in seconds."""

    began: float
    ended: float
    fit: float


class Opinion(Protocol):
    """What one recogniser makes of one clip."""

    @property
    def guesses(self) -> Sequence[str]:
        """A few texts, the likeliest first."""

    def fit(self, texts: Sequence[str]) -> Sequence[float]:
        """How well each text fits the whole clip, whoever guessed it."""


class Recogniser(Protocol):
    def listen(self, samples: Samples, expected: Expected) -> Opinion: ...

    def spot(self, samples: Samples, word: str) -> Spot | None:
        """The likeliest place for a word, if there is any."""
