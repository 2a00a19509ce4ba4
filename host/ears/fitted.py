"""The ears' weights and thresholds, which `python -m tools.calibration` fits on voices that training never heard."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from host.referee.calibration import FITTED

Clues = Mapping[str, float]  # and their weights, by the same names


@dataclass(frozen=True)
class Fitted:
    # Weights, which turn clues into log-odds.
    text: Clues  # of one text, or of none of those found
    in_talk: Clues  # of a command under other talk
    wake: Clues  # of the wake word
    # How far a fit of the wake word may fall short.
    wake_certain: float
    wake_possible: float


@cache
def fitted() -> Fitted:
    return Fitted(**json.loads(FITTED.read_text())["ears"])


def score(clues: Clues, weights: Clues) -> float:
    return sum(weights.get(name, 0.0) * value for name, value in clues.items())
