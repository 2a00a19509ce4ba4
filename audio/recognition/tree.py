"""All the texts that are tried on one sound, as a tree: what two of them begin with is worked out once."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from audio.recognition.ctc import Scores
from audio.recognition.models import SOUND_GRAPH, STEP_GRAPH, TABLES
from audio.recognition.runtime import Graph
from audio.recognition.spelling import Tokens

MOST_AT_ONCE = 32  # tokens; more would only take memory


class DecoderNetwork:
    def __init__(self, folder: Path) -> None:
        self.read, self.step, self._tables = (
            Graph(folder / SOUND_GRAPH),
            Graph(folder / STEP_GRAPH),
            load_file(folder / TABLES),
        )
        self.kept: list[int] = self._tables["tokens"].tolist()  # Whisper's number for each token

    def embedded(self, tokens: list[int], places: list[int]) -> Scores:
        tables = self._tables
        at = np.minimum(places, len(tables["places"]) - 1)
        return np.asarray(tables["embeddings"][tokens] * tables["scales"][tokens] + tables["places"][at])


class Tree:
    def __init__(self, network: DecoderNetwork, encoding: Scores, prompt: Tokens) -> None:
        self._network, self._prompt = network, prompt
        self._memory = network.read(encoding=encoding)
        for name, heard in list(self._memory.items()):
            self._memory[name.removeprefix("sound_")] = heard[:, :, :0] if "keys" in name else heard[:, :0]
        self._lines: dict[Tokens, list[int]] = {(): []}  # for each beginning, where its tokens lie in the memory
        self._following: dict[Tokens, Scores] = {}

    def following(self, texts: Iterable[Tokens]) -> list[Scores]:
        """For each beginning of a text, the log-probability of every token that could come next."""
        whole = [self._prompt + text for text in texts]
        beginnings = dict.fromkeys(text[: size + 1] for text in whole for size in range(len(text)))
        new = [one for one in beginnings if one not in self._lines]
        for first in range(0, len(new), MOST_AT_ONCE):
            self._grow(new[first : first + MOST_AT_ONCE])
        return [self._following[text] for text in whole]

    def chances(self, texts: list[Tokens]) -> list[float]:
        """The log-probability that what was said begins with each."""
        self.following(text[:-1] for text in texts)
        return [
            sum(float(self._following[self._prompt + text[:at]][token]) for at, token in enumerate(text))
            for text in texts
        ]

    def _grow(self, new: list[Tokens]) -> None:
        mask = np.full((len(new), len(self._following) + len(new)), -np.inf, np.float32)
        for row, one in enumerate(new):
            self._lines[one] = [*self._lines[one[:-1]], len(self._following) + row]
            mask[row, self._lines[one]] = 0
        tokens = self._network.embedded([one[-1] for one in new], [len(one) - 1 for one in new])
        found = self._network.step(tokens=tokens, mask=mask, **self._memory)
        self._following |= zip(new, found.pop("following"), strict=True)
        self._memory |= {name.removeprefix("all_"): kept for name, kept in found.items()}
