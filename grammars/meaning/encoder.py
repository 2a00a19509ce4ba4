"""The sentence encoder: all-MiniLM-L6-v2 with 8-bit weights, in numpy. It is never retrained."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

DATA = Path(__file__).with_name("data")
LAYERS, HEADS, WIDTH = 6, 12, 384
KEPT_LAYERS = (0, 2, 5)  # the early ones still tell "up" from "down", which the last one blurs
LONGEST = 48  # word pieces

Floats = NDArray[np.float32]


class Encoder:
    def __init__(self, folder: Path = DATA) -> None:
        self._weights = load_file(folder / "encoder.safetensors")
        self._ids = {piece: at for at, piece in enumerate((folder / "pieces.txt").read_text("utf-8").split())}

    def pieces(self, text: str) -> list[int]:
        """Commas are the only punctuation kept, since recognisers add the rest at whim."""
        plain = unicodedata.normalize("NFKD", text.lower().replace("\u2019", "'")).encode("ascii", "ignore").decode()
        words = re.findall(r"[a-z0-9]+|[',]", re.sub(r"[.;:!?]+(?=\s)", ",", plain.strip()))
        ids = [piece for word in words for piece in self._split(word)]
        return [self._ids["[CLS]"], *ids[: LONGEST - 2], self._ids["[SEP]"]]

    def _split(self, word: str) -> Iterator[int]:
        mark = ""
        while word:
            size = next(size for size in range(len(word), 0, -1) if mark + word[:size] in self._ids)
            yield self._ids[mark + word[:size]]
            word, mark = word[size:], "##"

    def states(self, ids: NDArray[np.int64]) -> Floats:
        """For sentences of one length, each piece's state after each of the kept layers, side by side."""
        weights = self._weights
        state = weights["pieces"][ids] * weights["pieces.scale"][ids, None] + weights["places"][: ids.shape[1]]
        state, kept = self._normed(state, "norm"), []
        for layer in range(LAYERS):
            state = self._normed(state + self._attention(state, layer), f"{layer}.attended_norm")
            wide = self._dense(state, f"{layer}.widen")
            wide *= 0.5 + 0.5 * np.tanh(wide * (0.7978846 + 0.0356774 * wide * wide))  # GELU
            state = self._normed(state + self._dense(wide, f"{layer}.narrow"), f"{layer}.norm")
            if layer in KEPT_LAYERS:
                kept.append(state)
        return np.concatenate(kept, axis=-1)

    def _attention(self, state: Floats, layer: int) -> Floats:
        query, key, value = (
            self._dense(state, f"{layer}.{part}").reshape(*state.shape[:2], HEADS, -1).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        attended = softmax(query @ key.swapaxes(2, 3) * (WIDTH // HEADS) ** -0.5) @ value
        return self._dense(attended.swapaxes(1, 2).reshape(state.shape), f"{layer}.attended")

    def _dense(self, state: Floats, name: str) -> Floats:
        # Widened for each call: kept as floats, the weights would take four times the memory.
        product = state.reshape(-1, state.shape[-1]) @ self._weights[name].astype(np.float32).T
        result: Floats = product * self._weights[f"{name}.scale"] + self._weights[f"{name}.bias"]
        return result.reshape(*state.shape[:-1], -1)

    def _normed(self, state: Floats, name: str) -> Floats:
        standard = (state - state.mean(-1, keepdims=True)) / np.sqrt(state.var(-1, keepdims=True) + 1e-12)
        result: Floats = standard * self._weights[name] + self._weights[f"{name}.bias"]
        return result


def softmax(scores: Floats) -> Floats:
    odds: Floats = np.exp(scores - scores.max(-1, keepdims=True))
    odds /= odds.sum(-1, keepdims=True)
    return odds


@cache
def encoder() -> Encoder:
    return Encoder()
