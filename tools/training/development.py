"""A fixed set of scenes by people, rooms and sentences that are never trained on. It says when training is finished."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import stats

from audio.recognition.encoder import SCENES
from audio.samples import RATE
from tools.scenes.clips import kept
from tools.scenes.corpus import Corpus
from tools.scenes.director import Director, Scene
from tools.scenes.stage import Stage, laid_out
from tools.scenes.talking import Talker
from tools.scenes.turns import table_cast
from tools.training.batches import ANSWER_WINDOWS, SPEECH_WINDOWS
from tools.training.features import features
from tools.training.labels import Labels, labels_of
from tools.training.losses import Listener, phone_costs
from tools.training.network import on_device, quick_arithmetic

Rendered = tuple[NDArray[np.float16], Labels]

PAIRS = {"adults": 600, "children": 300}
SPEECH = {"read": 120, "synthetic": 150, "spliced": 100, "pile": 150, "word": 200, "reply": 150}
MARGIN = 0.1  # seconds after the words


def development_set(corpus: Corpus) -> list[tuple[str, Rendered]]:
    return kept(corpus.work / "development.pickle", partial(_batches, corpus))


def number_of(development: list[tuple[str, Rendered]]) -> int:
    return zlib.crc32(b"".join(labels.trials.phones.tobytes() for _, (_, labels) in development)) % 100_000


def _batches(corpus: Corpus) -> Iterator[tuple[str, Rendered]]:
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


def _sorted(draw: Callable[[], Scene], count: int, stage: Stage, windows: dict[float, int]) -> Iterator[Rendered]:
    scenes, shorter, stage = [draw() for _ in range(max(count, 4))], 0.0, replace(stage, close=0)
    for window, size in windows.items():
        fitting = [scene for scene in scenes if shorter < scene.seconds + MARGIN <= window]
        for first in range(0, len(fitting), size):
            batch, length = fitting[first : first + size], round(window * RATE)
            yield stage.mix(laid_out(batch, length))[:, 0].half().numpy(), labels_of(batch, length)
        shorter = window


@torch.no_grad()
def figures(listener: Listener, development: list[tuple[str, Rendered]]) -> dict[str, float]:
    """`loss` is the mean over the kinds of scene of the nats lost on each sound, and on each token of the text.

    For voices at once: how well the output for the scene tells a match from a miss (AUC). For speech: the share that
    is written down exactly, with no prior.
    """
    found, losses = {}, []
    for kind in dict(development):
        phones, sounds, odds, matches = 0.0, 0, [], []
        scores: list[torch.Tensor] = []
        for sound, labels in (batch for name, batch in development if name == kind):
            heard = features(on_device(sound).float())
            with quick_arithmetic():
                streams, scene, _, encoding = listener.network(**heard)
                if labels.texts:
                    scores += torch.split(listener.decoder.scores(encoding, labels.texts).cpu(), labels.texts.lengths)
            phones += float(phone_costs(streams, labels.trials).sum())
            sounds += labels.sounds
            odds += (scene[:, SCENES.index("same")] - scene[:, SCENES.index("different")]).tolist()
            matches += (labels.kinds == SCENES.index("same")).tolist()
        losses.append(phones / sounds)
        found[f"{kind} phones"] = phones / sounds
        if scores:
            losses.append(-float(torch.cat(scores)[:, 0].mean()))
            found[f"{kind} exact"] = float(np.mean([bool(one[:, 1].all()) for one in scores]))
        else:
            same, different = (np.compress(np.equal(matches, wanted), odds) for wanted in (True, False))
            found[f"{kind} AUC"] = float(stats.mannwhitneyu(same, different)[0] / max(len(same) * len(different), 1))
    return {"set": number_of(development), "loss": float(np.mean(losses)), **found}
