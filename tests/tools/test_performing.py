import numpy as np
import pytest

from tests.support.speakers import hiss

performing = pytest.importorskip("tools.scenes.performing", reason='training needs: pip install -e ".[train]"')


@pytest.mark.parametrize("lowest", [70, 120, 200, 260])
def test_a_livelier_tune_never_falls_to_no_pitch(lowest):
    stretch = performing.liveliest(np.float32([260, 260, 300, lowest]))
    assert 260 + stretch * (lowest - 260) > 50
    assert stretch > 0.9


def test_a_sound_with_no_pitch_stays_as_it_is():
    whisper = hiss(0.5, 0.1)
    assert performing.revoiced(whisper, np.random.default_rng(0)) is whisper
