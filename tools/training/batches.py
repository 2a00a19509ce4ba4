"""Renders scenes, and gathers those of about one length into batches."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from audio.recognition.encoder import FRAME, SCENES, features
from audio.samples import RATE
from grammars.words import zipf
from tools.scenes.casting import Phones
from tools.scenes.director import Scene
from tools.scenes.script import FIRST_NAMES
from tools.scenes.sentences import words_of
from tools.scenes.stage import Stage

# Seconds, and how many scenes make a batch. Few lengths, so that few matrix kernels are compiled.
ANSWER_WINDOWS = {0.64: 32, 0.72: 30, 0.8: 28, 0.92: 26, 1.08: 24, 1.32: 20, 1.76: 16, 2.4: 12}
SPEECH_WINDOWS = {0.88: 28, 1.28: 22, 1.92: 16, 2.56: 12, 3.2: 10, 4.0: 8, 5.12: 6, 6.72: 5, 10.0: 3}
RARE = 3.3  # Zipf frequency
HINTED = 0.3  # of the batches of speech


@dataclass(frozen=True)
class Batch:
    heard: dict[str, Tensor]
    said: list[list[Phones]]
    kinds: Tensor
    speaking: Tensor
    written: list[str]  # empty for answers
    hints: list[str]


def rendered(scenes: Sequence[Scene], window: float, stage: Stage, *, hinted: bool = False) -> Batch:
    length = round(window * RATE)
    heard = [features(stage.render(scene, length)[:, 0]) for scene in scenes]
    written = [scene.written for scene in scenes if scene.written is not None]
    return Batch(
        {name: torch.from_numpy(np.stack([one[name] for one in heard])) for name in heard[0]},
        [scene.said for scene in scenes],
        torch.tensor([SCENES.index(scene.kind) for scene in scenes]),
        torch.from_numpy(np.stack([scene.speaking(length // FRAME) for scene in scenes])),
        written,
        [_hints(text, written, stage.rng) if hinted else "" for text in written],
    )


def batches(draw: Callable[[], Scene], stage: Stage, windows: dict[float, int]) -> Iterator[Batch]:
    waiting: dict[float, list[Scene]] = defaultdict(list)
    while True:
        scene = draw()
        wanted = min(scene.seconds + stage.rng.choice([0, 0, 0, 0, 0.06, 0.12, 0.3]), max(windows))
        window = next(window for window in windows if window >= wanted)
        waiting[window].append(scene)
        if len(waiting[window]) == windows[window]:
            yield rendered(waiting.pop(window), window, stage, hinted=stage.rng.random() < HINTED)


def _hints(text: str, others: Sequence[str], rng: np.random.Generator) -> str:
    """Names and words to expect. Most are not said, so that a hint is believed only where it fits the sound."""

    def is_hinted(word: str) -> bool:
        """Rare words stand in for the names that no list has."""
        return rng.random() < (0.85 if word in FIRST_NAMES else 0.6 if zipf(word) < RARE else 0.03 * (len(word) > 4))

    said = list(filter(is_hinted, words_of(text)))
    elsewhere = [
        word for other in rng.permutation(others) if other != text for word in words_of(other) if is_hinted(word)
    ]
    unsaid = [*rng.choice(FIRST_NAMES, rng.integers(1, 4)), *elsewhere[: rng.integers(1, 4)]]
    return ", ".join(rng.permutation(list(dict.fromkeys([*said, *unsaid]))))
