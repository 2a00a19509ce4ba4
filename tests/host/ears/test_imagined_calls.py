"""The phonemes can find the wake word where a window begins in a noise, so the place is heard again by itself."""

import numpy as np
import pytest

from audio.detection.speech import Stretch
from audio.detection.tape import Tape
from audio.recognition.recognisers import Spot
from audio.samples import RATE
from host.ears.wake import WakeWatcher
from tests.support.speakers import hiss


class Finds:
    def __init__(self, *fits):
        self.fits = iter(fits)

    def spot(self, samples, word):
        return Spot(0.5, 1.0, next(self.fits))


def is_call(again, written, decibels):
    tape, sound = Tape(4), hiss(2)
    sound[RATE // 2 : RATE] *= np.float32(10 ** (decibels / 20))
    tape.add(sound[:, None], 2)
    return (
        WakeWatcher(Finds(0.0, again), (), Finds(written)).step(tape, ["computer"], None, Stretch(0.5, 1.0)) is not None
    )


@pytest.mark.parametrize("decibels", [8, 30])
def test_a_word_that_is_heard_again_is_a_call_even_in_noise(decibels):
    assert is_call(0.0, -0.1, decibels)


@pytest.mark.parametrize(("again", "decibels"), [(-20, 8), (-60, 30)])
def test_one_perfect_hearing_is_not_enough(again, decibels):
    assert not is_call(again, -6.0, decibels)
