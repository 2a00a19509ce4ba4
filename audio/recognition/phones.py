"""The retrained recogniser: the sounds of up to three voices at once, and how those voices relate."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from audio.recognition.cores import recognition_threads
from audio.recognition.ctc import Scores
from audio.recognition.harmonics import harmonics
from audio.recognition.mel import HOP, log_mel
from audio.samples import RATE, Samples

WEIGHTS = Path(__file__).with_name("weights") / "voices-at-once.onnx"
VOICES = 3
FRAME = 4 * HOP
FRAMES_PER_SECOND = RATE // FRAME
# Nobody; one voice; two voices; three voices of which all, two or none agree.
SCENES = ("nothing", "one", "same", "different", "all", "two", "none")


@dataclass(frozen=True)
class Hearing:
    streams: Scores  # [voices, frames, phones]; n voices take the first n streams, in any order; the rest may echo them
    scene: Scores  # log-probabilities of SCENES


def features(samples: Samples) -> dict[str, Samples]:
    """The network's inputs, the same at any loudness."""
    whole = np.pad(samples, (0, max(-len(samples) % FRAME, 2 * FRAME - len(samples))))
    mel = log_mel(whole / max(float(np.abs(whole).max()), 1e-4)).T
    return {"mel": np.ascontiguousarray(np.maximum(mel - mel.max(), -1.6) + 1.2), "harmonics": harmonics(whole)}


@cache
def _session(weights: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = recognition_threads(), 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # or idle threads would burn CPU
    options.enable_mem_pattern = False  # a plan for each length of window would grow without end
    return onnxruntime.InferenceSession(str(weights), options, providers=["CPUExecutionProvider"])


class PhoneRecogniser:
    """Trained on windows of up to 2.4 seconds. Every instance shares one copy of the weights."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._session = _session(weights)

    def listen(self, samples: Samples) -> Hearing:
        inputs = {name: value[None] for name, value in features(samples).items()}
        streams, scene = self._session.run(["streams", "scene"], inputs)
        return Hearing(streams[0], scene[0])
