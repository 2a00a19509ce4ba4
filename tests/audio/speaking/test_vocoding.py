import numpy as np
import onnxruntime
import pytest

from audio.recognition.models import piper_voice_path
from audio.speaking.vocoding import SLICE, HalvedSession
from tests.support.speakers import installed_models


def test_the_halves_make_the_same_sound_as_the_whole_model():
    voice = piper_voice_path(installed_models()) or pytest.skip("the Piper voice is not installed")
    sounds = np.random.default_rng(0).integers(14, 60, (1, 90))
    without_noise = {"input": sounds, "input_lengths": np.array([90]), "scales": np.float32([0, 1, 0])}
    [whole] = onnxruntime.InferenceSession(voice).run(None, without_noise)
    [sliced] = HalvedSession(voice, onnxruntime.SessionOptions()).run(None, without_noise)
    assert whole.size > 2 * SLICE * 256
    np.testing.assert_allclose(sliced, whole, atol=1e-4)
