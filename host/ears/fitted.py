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
    quick: Clues  # of a text, by the quick recognisers alone
    thorough: Clues  # of a text, by all recognisers
    in_talk: Clues  # of a command under other talk
    wake: Clues  # of the wake word
    # Probabilities.
    hopeless: float  # below it, the quick recognisers rule a short reply out
    settled: float  # above it, they need no second opinion
    sure: float  # above it the host acts, and above half of it the host asks again
    sure_of_pile: float  # above it the host reads the cards back; below it the turn goes on without them
    # How far a fit of the wake word may fall short.
    wake_certain: float
    wake_possible: float


@cache
def fitted() -> Fitted:
    return Fitted(**json.loads(FITTED.read_text())["ears"])


def score(clues: Clues, weights: Clues) -> float:
    return sum(weights.get(name, 0.0) * value for name, value in clues.items())
