import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from audio.detection.tape import Tape
from audio.samples import RATE

SIZE = 1600


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 900), max_size=12), st.integers(-500, 6000), st.integers(0, 3000))
def test_it_gives_what_it_still_has_of_any_time(blocks, first, length):
    tape, total = Tape(SIZE / RATE), 0
    for size in blocks:
        tape.add(np.arange(total, total + size, dtype=np.float32)[:, None], 100 + (total + size) / RATE)
        total += size
    kept = tape.between(100 + first / RATE, 100 + (first + length) / RATE)
    assert kept[:, 0].tolist() == list(range(max(first, total - SIZE, 0), min(first + length, total)))


def test_mono_mixes_the_channels_and_keeps_positions():
    tape = Tape(1)
    tape.add(np.tile(np.float32([1, 3]), (160, 1)), 0.01)
    assert tape.mono(-0.01, 5).tolist() == [0] * 160 + [2] * 160
