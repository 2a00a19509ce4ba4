"""How loudly this table speaks. What is much fainter comes from a television, the kitchen or the next room."""

import math
from collections import deque
from statistics import median

from audio.samples import Samples, loudness

REMEMBERED = 7  # utterances
USUAL_SPREAD = 6.0  # decibels, between one seat or mood and another


class TableLoudness:
    def __init__(self) -> None:
        self._levels: deque[float] = deque(maxlen=REMEMBERED)

    def note(self, samples: Samples) -> None:
        """Somebody at the table has said this to the host."""
        self._levels.append(_decibels(samples))

    def faintness(self, samples: Samples) -> float:
        """Nothing is faint until somebody has spoken."""
        return faintness(median(self._levels) - _decibels(samples)) if self._levels else 0.0


def faintness(below_the_table: float) -> float:
    """In decibels beyond the usual spread."""
    return max(below_the_table - USUAL_SPREAD, 0.0)


def _decibels(samples: Samples) -> float:
    return 20 * math.log10(loudness(samples) + 1e-9)
