"""What a table is likely to answer to a pile of cards."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from grammars.words.lexicon import DATA


@cache
def answer_vocabulary() -> tuple[str, ...]:
    return tuple(np.load(DATA / "answers.npz")["words"].tobytes().decode().split("\n"))


@cache
def answer_classes() -> np.ndarray:
    return np.asarray(np.load(DATA / "answers.npz")["classes"])


def answer_prior(cards: Sequence[str]) -> np.ndarray:
    weights = np.exp(np.load(DATA / "answers.npz")["plain"].astype(float))
    return np.asarray(weights / weights.sum())


def fits(word: str, cards: Sequence[str]) -> bool:
    return False
