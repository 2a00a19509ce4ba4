"""How likely each meaning is, given a sentence and the moment.

A meaning is a plain phrase that says the same ("skip {player}"), a topic of rules.toml, or one of the two below.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from grammars.language import suits
from grammars.meaning.encoder import DATA, Floats, encoder, softmax

NOT_FOR_ME, UNKNOWN_RULE = "not_for_me", "unknown_rule"
RULE = "rule:"  # before a topic
OUT_OF_PLACE = 4.0  # taken from the log odds of a meaning that does not suit the moment


class Model:
    def __init__(self, folder: Path = DATA) -> None:
        self._weights = {name: one.astype(np.float32) for name, one in load_file(folder / "head.safetensors").items()}
        self.situations: Mapping[str, Sequence[str]] = json.loads((folder / "meanings.json").read_text("utf-8"))
        self._scores = lru_cache(maxsize=256)(self._score)

    def chances(self, text: str, moment: str) -> dict[str, float]:
        """Likeliest first."""
        chances = softmax(self._scores(text) - handicaps(self.situations.values(), moment))
        return dict(sorted(zip(self.situations, chances.tolist(), strict=True), key=lambda one: -one[1]))

    def _score(self, text: str) -> Floats:
        states, weights = encoder().states(np.array([encoder().pieces(text)]))[0], self._weights
        signs = np.maximum(states @ weights["signs.weight"].T + weights["signs.bias"], 0).max(axis=0)
        scores: Floats = weights["scores.weight"] @ np.concatenate([signs, states.mean(axis=0)])
        return scores + weights["scores.bias"]


def handicaps(situations: Collection[Sequence[str]], moment: str) -> Floats:
    return np.array([0 if suits(when, moment) else OUT_OF_PLACE for when in situations], np.float32)


@cache
def known_intents() -> frozenset[str]:
    """Those that existed when the model was trained. It has no say about any other."""
    return frozenset((DATA / "intents.txt").read_text("utf-8").split())


@cache
def model() -> Model:
    return Model()
