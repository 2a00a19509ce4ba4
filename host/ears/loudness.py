"""How loudly this table speaks. What is much fainter comes from a television, the kitchen or the next room."""

import math
from collections import deque
from statistics import median

from audio.detection.bursts import prominence
from audio.samples import Samples, loudness
from host.ears.fitted import Clues, softened

REMEMBERED = 7  # utterances
USUAL_SPREAD = 6.0  # decibels, between one seat or mood and another
CLEAR = 20.0  # decibels above the background


class TableLoudness:
    def __init__(self) -> None:
        self._levels: deque[float] = deque(maxlen=REMEMBERED)

    def note(self, samples: Samples) -> None:
        """Somebody at the table has said this to the host."""
        self._levels.append(_decibels(samples))

    def below(self, samples: Samples) -> float | None:
        """By how many decibels this is below the table's voices. Nobody knows until one has spoken."""
        return median(self._levels) - _decibels(samples) if self._levels else None


def level_clues(samples: Samples, below_the_table: float | None) -> Clues:
    """What the level of a sound says for its being only noise."""
    faintness = -softened(min(USUAL_SPREAD - (below_the_table or 0), 0))
    return {"noise_faint": faintness, "noise_unmeasured": below_the_table is None, "noise_buried": buried(samples)}


def buried(samples: Samples) -> float:
    """By how many usual spreads the sound fails to stand clear of the background."""
    return max(CLEAR - prominence(samples[:, None]), 0) / USUAL_SPREAD


def _decibels(samples: Samples) -> float:
    return 20 * math.log10(loudness(samples) + 1e-9)
