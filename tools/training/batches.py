"""Draws scenes, and gathers those of about one length into batches."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from audio.samples import RATE
from tools.scenes.director import Scene
from tools.scenes.stage import Layout, laid_out
from tools.training.labels import Labels, labels_of

Batch = tuple[Layout, Labels]

# Seconds, and how many scenes make a batch. Few lengths, so that few matrix kernels are compiled.
ANSWER_WINDOWS = {0.64: 32, 0.72: 30, 0.8: 28, 0.92: 26, 1.08: 24, 1.32: 20, 1.76: 16, 2.4: 12}
SPEECH_WINDOWS = {0.88: 28, 1.28: 22, 1.92: 16, 2.56: 12, 3.2: 10, 4.0: 8, 5.12: 6, 6.72: 5, 10.0: 3}
SPARE = (0, 0, 0, 0, 0.06, 0.12, 0.3)  # seconds that are heard after the words, at least


def batches(
    draw: Callable[[], Scene], windows: dict[float, int], scale: int, rng: np.random.Generator
) -> Iterator[Batch]:
    waiting: dict[float, list[Scene]] = defaultdict(list)
    while True:
        scene = draw()
        wanted = min(scene.seconds + SPARE[rng.integers(len(SPARE))], max(windows))
        window = next(window for window in windows if window >= wanted)
        waiting[window].append(scene)
        if len(waiting[window]) == windows[window] * scale:
            scenes, length = waiting.pop(window), round(window * RATE)
            yield laid_out(scenes, length), labels_of(scenes, length, rng)
