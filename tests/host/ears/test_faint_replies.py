"""A reply that hardly stands out from the background is trusted less. Only the stretch differs, never the sound."""

import numpy as np

from audio.recognition.models import whisper_path
from audio.recognition.spotting import Spotter
from audio.recognition.whisper import Whisper
from audio.samples import RATE
from grammars.words import pronunciations
from host.ears.interpret import Interpreter
from host.ears.vocabulary import Vocabulary
from host.messages import Listen
from tests.support.speakers import hiss, installed_models, say, silence


def test_a_fainter_reply_is_less_sure_and_past_a_clear_level_louder_tells_no_more():
    sound = np.concatenate([silence(0.25), say("no"), silence(0.25)])
    sound += hiss(len(sound) / RATE, 0.0005)
    interpreter = Interpreter([Spotter(pronunciations)], Whisper(whisper_path(installed_models())), Vocabulary(()))
    faint, clear, loud = (
        interpreter.read(sound, Listen("yes_no", "yes_no"), woke=False, rise=decibels) for decibels in (12, 20, 40)
    )
    assert (clear.text, clear.sure) == ("no", True)
    assert faint.chance < clear.chance == loud.chance
