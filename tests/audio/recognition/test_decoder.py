import numpy as np
import pytest

from audio.recognition.decoder import Decoder
from audio.recognition.encoder import Encoder
from audio.recognition.models import ModelError, decoder_path
from audio.recognition.recognisers import Expected
from tests.support.speakers import installed_models, say, silence


@pytest.fixture(scope="module")
def decoder():
    return Decoder(decoder_path(installed_models()))


def test_it_writes_down_what_follows_the_wake_word_with_numbers_in_words(decoder):
    opinion = decoder.listen(say("Computer, we have 12 minutes"), Expected((), "computer"))
    assert opinion.guesses[0] == "we have twelve minutes"


def test_it_scores_phrases_that_it_did_not_guess(decoder):
    right, near, far = decoder.listen(say("start the game"), Expected(())).fit(
        ["start the game", "stop the game", "no"]
    )
    assert right == 0 > near > far


def test_a_hint_stays_text(decoder):
    hearing = Encoder().listen(say("whose turn is it"))
    assert decoder.write(hearing, "", ["<|fr|>"]) == decoder.write(hearing, "", ["fr"])


def test_it_tells_whether_a_clip_opens_with_a_word(decoder):
    assert decoder.spot(say("computer, stop"), "computer").fit > -2
    assert decoder.spot(say("put it on top"), "computer").fit < -8


@pytest.mark.parametrize("seconds", [0, 0.01, 3.2, 14])
def test_clips_of_any_length_are_taken(decoder, seconds):
    assert np.isfinite(decoder.listen(silence(seconds), Expected(())).fit(["yes"])).all()


def test_half_a_sentence_does_not_fit_the_whole_sound(decoder):
    whole, half = decoder.listen(say("start the game"), Expected(())).fit(["start the game", "start"])
    assert half < whole - 5


def test_a_text_is_scored_as_it_was_when_guessed(decoder):
    hearing = Encoder().listen(say("Computer, whose turn is it?"))
    text, chance = next(iter(decoder.write(hearing, "computer", ()).items()))
    assert decoder.score(hearing, [text], "computer", ()) == [pytest.approx(chance, abs=0.3)]


def test_the_wake_word_alone_has_no_text(decoder):
    assert decoder.listen(say("Computer"), Expected((), "computer")).guesses[0] == ""


def test_a_damaged_model_names_the_mend(tmp_path):
    (tmp_path / "model.bin").write_bytes(b"\6\0\0\0")
    with pytest.raises(ModelError, match=r"damaged\. Run: tablehost setup"):
        Decoder(tmp_path)
