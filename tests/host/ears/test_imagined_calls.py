"""The phonemes alone can find the wake word at the start of a noise, so the decoder must agree."""

import numpy as np
import pytest

from audio.detection.speech import Stretch
from audio.detection.tape import Tape
from audio.recognition.recognisers import Spot
from audio.samples import RATE
from host.ears.wake import WakeWatcher


class Finds:
    def __init__(self, fit):
        self.fit = fit

    def spot(self, samples, word):
        return Spot(0.5, 1.0, self.fit)


@pytest.mark.parametrize(("written", "is_call"), [(-0.1, True), (-8.0, False)])
def test_perfect_phonemes_are_not_enough(written, is_call):
    tape, stretch = Tape(4), Stretch(0.5, 1.0)
    tape.add(np.zeros((3 * RATE // 2, 1), np.float32), 1.5)
    call = WakeWatcher(Finds(0.0), (), Finds(written)).step(tape, ["computer"], None, stretch)
    assert (call is not None) == is_call
