"""A fixed set of scenes by people, rooms and sentences that are never trained on. It says when training is finished."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from scipy import stats

from audio.recognition.encoder import SCENES
from tools.scenes.clips import kept
from tools.scenes.corpus import Corpus
from tools.scenes.director import Director, Scene
from tools.scenes.stage import Stage
from tools.scenes.talking import Talker
from tools.scenes.turns import table_cast
from tools.training.batches import ANSWER_WINDOWS, SPEECH_WINDOWS, Batch, rendered
from tools.training.losses import Listener, phone_costs
from tools.training.network import quick_arithmetic

PAIRS = {"adults": 600, "children": 300}
SPEECH = {"read": 120, "synthetic": 150, "spliced": 100, "pile": 150, "word": 200, "reply": 150}
MARGIN = 0.1  # seconds after the words


def development_set(corpus: Corpus) -> list[tuple[str, Batch]]:
    return kept(corpus.work / "development.pickle", partial(_batches, corpus))


def number_of(development: list[tuple[str, Batch]]) -> int:
    return zlib.crc32(repr([batch.said for _, batch in development]).encode()) % 100_000


def _batches(corpus: Corpus) -> Iterator[tuple[str, Batch]]:
    rng = np.random.default_rng([corpus.seed, 7])
    for table, count in PAIRS.items():
        director, stage = corpus.theatre(table_cast(corpus, table), rng)
        for batch in _sorted(partial(_pair, director), round(count * corpus.size), stage, ANSWER_WINDOWS):
            yield table, batch
    director, stage = corpus.theatre(table_cast(corpus, "adults"), rng)
    talker = Talker(corpus, director)
    for kind, count in SPEECH.items():
        for batch in _sorted(partial(talker.draw, {kind: 1}), round(count * corpus.size), stage, SPEECH_WINDOWS):
            yield kind, batch


def _pair(director: Director) -> Scene:
    return director.answer(*director.cast_answer(2), rough=0.03)


def _sorted(draw: Callable[[], Scene], count: int, stage: Stage, windows: dict[float, int]) -> Iterator[Batch]:
    scenes, shorter = [draw() for _ in range(max(count, 4))], 0.0
    for window, size in windows.items():
        fitting = [scene for scene in scenes if shorter < scene.seconds + MARGIN <= window]
        for first in range(0, len(fitting), size):
            yield rendered(fitting[first : first + size], window, replace(stage, close=0))
        shorter = window


@torch.no_grad()
def figures(listener: Listener, development: list[tuple[str, Batch]]) -> dict[str, float]:
    """`loss` is the mean over the kinds of scene of the nats lost on each sound, and on each token of the text.

    For voices at once: how well the output for the scene tells a match from a miss (AUC). For speech: the share that
    is written down exactly, with no prior.
    """
    found, losses = {}, []
    for kind in dict(development):
        phones, sounds, odds, matches, scores = 0.0, 0, [], [], []
        for batch in (batch for name, batch in development if name == kind):
            with quick_arithmetic():
                streams, scene, _, encoding = listener.network(**batch.heard)
                scores += listener.decoder.scores(encoding, batch.written, batch.hints) if batch.written else []
            phones += float(phone_costs(streams, batch.said).sum())
            sounds += sum(len(voice) for voices in batch.said for voice in voices)
            odds += (scene[:, SCENES.index("same")] - scene[:, SCENES.index("different")]).tolist()
            matches += (batch.kinds == SCENES.index("same")).tolist()
        losses.append(phones / sounds)
        found[f"{kind} phones"] = phones / sounds
        if scores:
            losses.append(-float(torch.cat(scores)[:, 0].mean()))
            found[f"{kind} exact"] = float(np.mean([bool(one[:, 1].all()) for one in scores]))
        else:
            same, different = (np.compress(np.equal(matches, wanted), odds) for wanted in (True, False))
            found[f"{kind} AUC"] = float(stats.mannwhitneyu(same, different)[0] / max(len(same) * len(different), 1))
    return {"set": number_of(development), "loss": float(np.mean(losses)), **found}
