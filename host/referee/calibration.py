"""Turns clues into the probability of a match. `python -m tools.calibration` fits the numbers on held-out voices."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FITTED = Path(__file__).with_name("calibration.json")


@dataclass(frozen=True)
class Calibration:
    weights: Sequence[float]
    sure: dict[str, float]  # by the `caution` setting: the probability from which the host rules without asking
    too_few_voices: float  # the probability above which it does not believe that everybody spoke

    def chance_of_match(self, clues: Sequence[float]) -> float:
        return float(1 / (1 + np.exp(-self.odds(clues))))

    def odds(self, clues: Sequence[float]) -> float:
        return float(terms(clues) @ self.weights)

    def leaning(self, lean: float) -> "Calibration":
        return replace(self, weights=[self.weights[0] + lean, *self.weights[1:]])


def terms(clues: Sequence[float]) -> NDArray[np.float64]:
    """A constant, and each clue flattened at its extremes, so that no one of them can shout the others down."""
    return np.append(1, 4 * np.arcsinh(np.array(clues) / 4))


def case_of(route: str, players: int, *, written: bool = False) -> str:
    """`written` is whether the decoder heard the voices too."""
    return "three" if route == "mixed" and players > 2 else route + ", written" * written


@cache
def calibrations() -> dict[str, Calibration]:
    return {case: Calibration(**fitted) for case, fitted in json.loads(FITTED.read_text())["referee"].items()}
