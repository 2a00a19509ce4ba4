"""The ears' weights, which `python -m tools.calibration` fits on voices that training never heard."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from host.referee.calibration import FITTED

Clues = Mapping[str, float]  # and their weights, by the same names
SOFTENING = 12.0


@dataclass(frozen=True)
class Fitted:
    """Weights, which turn clues into log-odds."""

    text: Clues  # of one text, or of none of those found
    in_talk: Clues  # of a command under other talk
    wake: Clues  # of the usual wake word
    chosen_wake: Clues  # of a table's own


@cache
def fitted() -> Fitted:
    return Fitted(**json.loads(FITTED.read_text())["ears"])


def score(clues: Clues, weights: Clues) -> float:
    return sum(weights.get(name, 0.0) * value for name, value in clues.items())


def softened(fit: float) -> float:
    """A very bad fit often means only that the recogniser dropped a word."""
    return -SOFTENING * math.log1p(-fit / SOFTENING)
