"""How far a reply must stand out from the background. The sound is a clear "no" each time; only its stretch differs."""

import numpy as np
import pytest

from audio.files import RATE
from audio.models import whisper_path
from audio.speech import Stretch
from audio.spotting import Spotter
from audio.tape import Tape
from audio.whisper import Whisper
from grammars.words import pronunciations
from host.ears.meaning import Interpreter
from host.ears.own_voice import OwnVoice
from host.ears.talk import Talk
from host.ears.vocabulary import Vocabulary
from host.messages import Listen
from tests.audio.speakers import hiss, installed_models, say, silence


@pytest.fixture(scope="module")
def talk():
    sound, tape = np.concatenate([silence(1), say("no"), silence(1)]), Tape(4)
    sound += hiss(len(sound) / RATE, 0.0005)
    tape.add(sound[:, None], len(sound) / RATE)
    interpreter = Interpreter([Spotter(pronunciations)], Whisper(whisper_path(installed_models())), Vocabulary(()))
    talk = Talk(tape, interpreter, OwnVoice())
    talk.expect(Listen("yes_no", "yes_no"), 0.0)
    return talk


@pytest.mark.parametrize(
    ("seconds", "decibels", "counts"), [(0.3, 9, True), (0.3, 5, False), (0.12, 15, True), (0.12, 9, False)]
)
def test_a_briefer_reply_must_be_louder(talk, seconds, decibels, counts):
    heard = talk.peek(Stretch(1.1, 1.1 + seconds, rise=decibels))
    assert (heard and heard.text) == ("no" if counts else None)
