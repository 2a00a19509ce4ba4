"""What training is shown, and what it is charged for it. These need the `train` extra."""

from dataclasses import replace

import numpy as np
import pytest

from audio.recognition import encoder
from audio.recognition.ctc import PHONE_IDS, PHONES
from audio.samples import RATE, loudness
from tests.support.speakers import hiss, say

torch = pytest.importorskip("torch", reason='training needs: pip install -e ".[train]"')

from tools.scenes.backgrounds import Backgrounds  # noqa: E402
from tools.scenes.casting import Part  # noqa: E402
from tools.scenes.clips import levelled, make_clip  # noqa: E402
from tools.scenes.director import Scene, Voice  # noqa: E402
from tools.scenes.rooms import imagined  # noqa: E402
from tools.scenes.stage import Stage, laid_out  # noqa: E402
from tools.training.features import features  # noqa: E402
from tools.training.labels import labels_of  # noqa: E402
from tools.training.losses import phone_costs  # noqa: E402

CAT, DOG, SUN = ("K", "AE", "T"), ("D", "AO", "G"), ("S", "AH", "N")


def test_training_is_shown_what_the_host_is_shown():
    sounds = [np.pad(say(word), (0, RATE))[: 20 * encoder.FRAME] for word in ("lemon", "six")]
    sounds = [(sound + hiss(0.8, 0.002)) * gain for sound, gain in zip(sounds, (1, 0.1), strict=True)]
    together = features(torch.from_numpy(np.stack(sounds).astype(np.float32)))
    for row, sound in enumerate(sounds):
        for name, alone in encoder.features(sound.astype(np.float32)).items():
            np.testing.assert_allclose(together[name][row], alone, atol=0.01)


def test_each_scene_of_a_batch_has_its_own_voices_over_its_own_noise():
    rng, word = np.random.default_rng(1), levelled(say("lemon"))
    backgrounds = Backgrounds({}, [Part(make_clip("lemon", "a", "b", word), CAT, ())], rng, "cpu")
    stage = Stage(list(imagined(3, rng)), [], backgrounds, torch.Generator().manual_seed(1))
    early, late = (Scene([Voice(word, start, 0, CAT)], "one", 40) for start in (0, 2))
    scenes = [early, late, replace(late, signal_to_noise=0), Scene([], "nothing", 20)]
    heard = stage.mix(laid_out(scenes * 5, 3 * RATE))[:, 0].numpy()
    assert np.allclose(np.abs(heard).max(axis=1), 0.5)
    rises = [20 * np.log10(loudness(one[2 * RATE :]) / loudness(one[: 3 * RATE // 2])) for one in heard]
    first, second, drowned, empty = np.median(np.reshape(rises, (5, 4)), axis=0)
    assert first < -30 < 30 < second
    assert abs(drowned) < 8 and abs(empty) < 8


@pytest.mark.parametrize(
    ("said", "heard", "is_right"),
    [
        ([CAT, DOG], [DOG, CAT, SUN], True),
        ([CAT, DOG, SUN], [SUN, CAT, DOG], True),
        ([], [(), (), ()], True),
        ([CAT, DOG], [CAT, CAT, DOG], False),
        ([CAT], [(), CAT, CAT], False),
        ([], [(), (), CAT], False),
    ],
)
def test_voices_may_take_the_first_streams_in_any_order(said, heard, is_right):
    scenes = [Scene([Voice(hiss(0.1, 1), 0, 0, word) for word in words], "one", 20) for words in ([SUN], said)]
    best = torch.tensor(
        [[PHONE_IDS[phone] for phone in word] + [0] * (5 - len(word)) for word in [SUN, (), (), *heard]]
    )
    streams = (20.0 * torch.nn.functional.one_hot(best, len(PHONES))).log_softmax(2).reshape(2, 3, 5, -1)
    other, cost = phone_costs(streams, labels_of(scenes, 5 * encoder.FRAME).trials)
    assert other < 0.01
    assert (cost < 0.01) if is_right else (cost > 15)
