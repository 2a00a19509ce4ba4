"""The one encoder, trained in rooms. It gives each voice's sounds, how the voices relate, and the decoder's input."""

from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from audio.recognition.ctc import Scores
from audio.recognition.harmonics import harmonics
from audio.recognition.mel import HOP, log_mel
from audio.recognition.models import WEIGHTS
from audio.recognition.runtime import Graph
from audio.samples import RATE, Samples

VOICES = 3
LONGEST = 12  # seconds
FRAME = 4 * HOP
FRAMES_PER_SECOND = RATE // FRAME
# Nobody; one voice; two voices; three voices of which all, two or none agree.
SCENES = ("nothing", "one", "same", "different", "all", "two", "none")


@dataclass(frozen=True)
class Hearing:
    streams: Scores  # [voices, frames, phones]; n voices take the first n streams, in any order; the rest may echo them
    scene: Scores  # log-probabilities of SCENES
    encoding: Scores  # [frames, width], for the decoder


def features(samples: Samples) -> dict[str, Samples]:
    """The network's inputs, the same at any loudness."""
    whole = np.pad(samples, (0, max(-len(samples) % FRAME, 2 * FRAME - len(samples))))
    mel = log_mel(whole / max(float(np.abs(whole).max()), 1e-4)).T
    return {"mel": np.ascontiguousarray(np.maximum(mel - mel.max(), -1.6) + 1.2), "harmonics": harmonics(whole)}


_graph = cache(Graph)


@lru_cache(maxsize=4)
def _hearing(weights: Path, sound: bytes) -> Hearing:
    heard = _graph(weights)(**{name: value[None] for name, value in features(np.frombuffer(sound, np.float32)).items()})
    return Hearing(heard["streams"][0], heard["scene"][0], heard["encoding"][0])


class Encoder:
    """Trained on up to ten seconds of speech, and 2.4 of voices at once.

    All instances share the weights and the latest hearings, so a clip is encoded once however many search it.
    """

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._weights = weights
        _graph(weights)

    def listen(self, samples: Samples) -> Hearing:
        return _hearing(self._weights, samples[: LONGEST * RATE].astype(np.float32).tobytes())
