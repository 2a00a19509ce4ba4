import numpy as np
import pytest

from audio.recognition.decoder import Decoder
from audio.recognition.models import ModelError, decoder_path
from audio.recognition.recognisers import Expected
from audio.recognition.wordings import Wordings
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
    assert decoder.speller.tokens("<|en|>") == decoder.speller.tokens("en")


@pytest.mark.parametrize(
    ("text", "spelt"),
    [("we shouldn't, Ana", "we shouldn't, ana"), ("Zoë", "zoe"), ("Xiomara", "xiomara"), ("qzxv", "qzxv")],
)
def test_any_word_in_latin_letters_can_be_spelt(decoder, text, spelt):
    assert decoder.speller.text(decoder.speller.tokens(text)) == spelt


def test_a_word_that_cannot_be_spelt_does_not_fit_for_free(decoder):
    plain, foreign = decoder.listen(say("skip"), Expected(())).fit(["skip", "skip Иван"])
    assert foreign < plain - 10


@pytest.mark.parametrize("spelling", ["flower", "flour"])
def test_the_search_leans_towards_the_wordings_that_are_expected(decoder, spelling):
    expected = Wordings(decoder.speller, {spelling: 100, "sugar": 100}, "and")
    [texts] = decoder.listen(say("sugar and flour"), Expected(()), [expected]).of_each_kind
    assert texts[0].replace(",", "") == f"sugar and {spelling}"


def test_it_still_hears_what_is_not_expected(decoder):
    expected = Wordings(decoder.speller, {"start the game": 100})
    assert decoder.listen(say("wash the car"), Expected(()), [expected]).guesses[0] == "wash the car"


def test_it_tells_whether_a_clip_opens_with_a_word(decoder):
    assert decoder.spot(say("computer, stop"), "computer").fit > -2
    assert decoder.spot(say("put it on top"), "computer").fit < -8


@pytest.mark.parametrize("seconds", [0, 0.01, 3.2, 14])
def test_clips_of_any_length_are_taken(decoder, seconds):
    assert np.isfinite(decoder.listen(silence(seconds), Expected(())).fit(["yes"])).all()


def test_half_a_sentence_does_not_fit_the_whole_sound(decoder):
    whole, half = decoder.listen(say("start the game"), Expected(())).fit(["start the game", "start"])
    assert half < whole - 5


def test_a_text_is_scored_alike_whatever_is_scored_with_it(decoder):
    sound, texts = say("Computer, whose turn is it?"), ["whose turn was that", "whose go is it", "start the game"]
    together = decoder.listen(sound, Expected((), "computer")).fit(texts)
    alone = [decoder.listen(sound, Expected((), "computer")).fit([text])[0] for text in texts]
    assert together == pytest.approx(alone, abs=0.5)


def test_the_wake_word_alone_has_no_text(decoder):
    assert decoder.listen(say("Computer"), Expected((), "computer")).guesses[0] == ""


def test_a_damaged_model_names_the_mend(tmp_path):
    (tmp_path / "sound.onnx").write_bytes(b"\6\0\0\0")
    with pytest.raises(ModelError, match=r"damaged\. Run: tablehost setup"):
        Decoder(tmp_path)
