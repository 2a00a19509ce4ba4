import numpy as np
import pytest

from audio.detection.speech import FRAME, Endpointer
from audio.samples import RATE
from tests.support.speakers import MAN, ROBOT, WOMAN, hiss, say, silence


def stretches(*parts):
    sound, endpointer = np.concatenate([silence(0), *parts]), Endpointer()
    ends = range(FRAME, len(sound) + 1, FRAME)
    found = (endpointer.step(sound[end - FRAME : end], end / RATE) for end in ends)
    return [(stretch.began, stretch.ended) for stretch in found if stretch]


def near(began, speech, within=0.2):
    return pytest.approx((began, began + len(speech) / RATE), abs=within)


@pytest.mark.parametrize("voice", [MAN, WOMAN, ROBOT])
@pytest.mark.parametrize("gain", [1, 0.02])
def test_a_sentence_is_one_stretch_at_any_loudness(voice, gain):
    speech = say("we have seven piles on the table", voice) * np.float32(gain)
    assert stretches(silence(1), speech, silence(1)) == [near(1, speech)]


def test_a_pause_parts_two_stretches():
    assert len(stretches(say("ready"), silence(0.6), say("go"), silence(1))) == 2


def test_hiss_hum_and_clapping_are_not_speech():
    hum = 0.3 * np.sin(np.arange(2 * RATE, dtype=np.float32) * np.float32(2 * np.pi * 100 / RATE))
    clap = hiss(0.3, 0.5) * np.exp(-np.arange(round(0.3 * RATE), dtype=np.float32) / 300)
    assert stretches(hiss(2, 0.05), hum, *[clap] * 6, silence(1)) == []


def test_a_reply_stands_out_of_distant_talk():
    lines = ["put the long one behind the others and turn it round", "nobody remembered to bring the lemonade"]
    voices = [say(line, voice) for line in lines for voice in (MAN, WOMAN)]
    room = sum(np.resize(voice, 7 * RATE) for voice in voices) * np.float32(0.05)
    reply = say("no we didn't")
    room[4 * RATE : 4 * RATE + len(reply)] += reply
    assert near(4, reply, 0.3) in stretches(room, silence(1))
