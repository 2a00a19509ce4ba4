from typing import get_args

import numpy as np
import pytest

from audio.devices.mixer import Mixer
from audio.samples import CEILING, RATE, VOICE_LEVEL, frames, loudness
from audio.speaking.sounds import BEAT, count, sound
from host.messages import Sound


@pytest.mark.parametrize("name", get_args(Sound))
def test_a_sound_is_short_and_softer_than_the_voice(name):
    assert len(sound(name)) <= RATE
    assert 0 < loudness(sound(name)) < VOICE_LEVEL
    assert abs(sound(name)[-1]) < 0.001


def test_a_count_keeps_its_beat_whatever_the_words_take():
    words = [np.full(frames(seconds), 0.5, np.float32) for seconds in (0.2, 1.1, 0.4)]
    starts = np.flatnonzero(np.diff(np.r_[0, count(words) > 0.25]) == 1)
    assert starts / RATE == pytest.approx([0, BEAT, 2 * BEAT], abs=0.002)


def test_sounds_add_up_to_no_more_than_the_ceiling():
    mixer = Mixer()
    mixer.play(np.full(3, 0.5, np.float32))
    mixer.play(np.full(1, 5, np.float32))
    assert mixer.pull(2).tolist() == pytest.approx([CEILING, 0.5])
    assert mixer.pull(2).tolist() == [0.5, 0]


def test_stopping_fades_out_without_a_click():
    mixer = Mixer()
    mixer.play(np.full(RATE, 0.5, np.float32))
    mixer.stop()
    played = mixer.pull(RATE)
    assert np.abs(np.diff(played)).max() < 0.01
    assert not played[frames(0.02) :].any()
