"""How likely each meaning is, given a sentence and the moment.

A meaning is a plain phrase that says the same ("skip {player}"), a topic of rules.toml, or one of the two below.
"""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from grammars.language import suits

DATA, NETWORK = Path(__file__).with_name("data"), "meanings.onnx"
NOT_FOR_ME, UNKNOWN_RULE = "not_for_me", "unknown_rule"
RULE = "rule:"  # before a topic
OUT_OF_PLACE = 4.0  # taken from the log odds of a meaning that does not suit the moment
LONGEST = 48  # word pieces

Floats = NDArray[np.float32]


class Pieces:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._tokenizer = Tokenizer(models.WordPiece({piece: at for at, piece in enumerate(vocabulary)}))
        self._tokenizer.normalizer = normalizers.BertNormalizer()
        self._tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        self._first, self._last = vocabulary.index("[CLS]"), vocabulary.index("[SEP]")

    def of(self, text: str) -> list[int]:
        """Commas are the only punctuation kept, since recognisers add the rest at whim."""
        text = re.sub(r"[.;:!?]+(?=\s)", ",", text.strip()).replace("\u2019", "'").replace("%", " percent")
        plain = " ".join(re.findall(r"[^\W_]+|[',]", text))
        return [self._first, *self._tokenizer.encode(plain).ids[: LONGEST - 2], self._last]


class Model:
    def __init__(self, folder: Path = DATA) -> None:
        import onnxruntime  # only here: exact commands need no model

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.enable_cpu_mem_arena = 1, False
        self._network = onnxruntime.InferenceSession(folder / NETWORK, options)
        self._pieces = Pieces((folder / "pieces.txt").read_text("utf-8").split())
        self.situations: Mapping[str, Sequence[str]] = json.loads((folder / "meanings.json").read_text("utf-8"))
        self._scores = lru_cache(maxsize=256)(self._score)

    def chances(self, text: str, moment: str) -> dict[str, float]:
        """Likeliest first."""
        scores = self._scores(text) - handicaps(self.situations.values(), moment)
        chances = np.exp(scores - np.logaddexp.reduce(scores))
        return dict(sorted(zip(self.situations, chances.tolist(), strict=True), key=lambda one: -one[1]))

    def _score(self, text: str) -> Floats:
        scores: Floats = self._network.run(None, {"pieces": np.array([self._pieces.of(text)])})[0][0]
        return scores


def handicaps(situations: Collection[Sequence[str]], moment: str) -> Floats:
    return np.array([0 if suits(when, moment) else OUT_OF_PLACE for when in situations], np.float32)


@cache
def known_intents() -> frozenset[str]:
    """Those that existed when the model was trained. It has no say about any other."""
    return frozenset((DATA / "intents.txt").read_text("utf-8").split())


@cache
def model() -> Model:
    return Model()
