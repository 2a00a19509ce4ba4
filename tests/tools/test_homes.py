import numpy as np
import pytest
import soundfile

from audio.samples import RATE
from tests.support.speakers import hiss, say
from tools.benchmarks.homes import Home


@pytest.mark.parametrize("lead", [0.0, 0.7])
def test_a_recorded_word_begins_on_its_beat_whatever_hiss_comes_before_it(tmp_path, lead):
    word = np.pad(say("two"), (round(lead * RATE), RATE // 4))
    for part in ("rooms", "noise", "counts"):
        (tmp_path / part).mkdir()
        soundfile.write(tmp_path / part / "two__a.wav", word + hiss(len(word) / RATE, 0.005)[: len(word)], RATE)
    spoken = np.abs(Home(tmp_path, 0).spoken([tmp_path / "counts/two__a.wav"]))
    assert np.argmax(spoken > spoken.max() / 4) / RATE < 0.2
