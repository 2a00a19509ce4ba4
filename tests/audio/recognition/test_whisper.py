import numpy as np
import pytest

from audio.recognition.models import ModelError, whisper_path
from audio.recognition.recognisers import Expected
from audio.recognition.whisper import Whisper, said_once
from tests.support.speakers import installed_models, say, silence


@pytest.fixture(scope="module")
def whisper():
    return Whisper(whisper_path(installed_models()))


def test_it_writes_down_what_follows_the_wake_word_with_numbers_in_words(whisper):
    opinion = whisper.listen(say("Computer, we have 12 minutes"), Expected((), "computer"))
    assert opinion.guesses[0].lower() == "we have twelve minutes"


def test_it_scores_phrases_that_it_did_not_guess(whisper):
    right, near, far = whisper.listen(say("start the game"), Expected(())).fit(
        ["start the game", "stop the game", "no"]
    )
    assert right == 0 > near > far


def test_a_hint_spells_a_name(whisper):
    opinion = whisper.listen(say("it is Katherine's turn"), Expected((), hints=("Kathryn", "<|fr|>")))
    assert "Kathryn" in opinion.guesses[0]


def test_it_tells_whether_a_clip_opens_with_a_word(whisper):
    assert whisper.spot(say("computer, stop"), "computer").fit > -2
    assert whisper.spot(say("put it on top"), "computer").fit < -8


@pytest.mark.parametrize("seconds", [0, 0.01, 12])
def test_clips_of_any_length_are_taken(whisper, seconds):
    assert np.isfinite(whisper.listen(silence(seconds), Expected(())).fit(["yes"])).all()


@pytest.mark.parametrize(
    ("written", "once"),
    [
        (" Yes. Yes. Yes", "Yes"),
        (" nine nine nine", "nine"),
        (" red and blue. Computer, red and blue. Computer,", "red and blue"),
        (" streak, streak and first.", "streak, streak and first"),
        (" red, red.", "red, red"),
        (" Yes. No.", "Yes. No"),
        ("", ""),
    ],
)
def test_echoes_are_dropped_and_real_repeats_kept(written, once):
    assert said_once(written, " Computer,") == once


def test_a_damaged_model_names_the_mend(tmp_path):
    (tmp_path / "model.bin").write_bytes(b"\6\0\0\0")
    with pytest.raises(ModelError, match=r"damaged\. Run: tablehost setup"):
        Whisper(tmp_path)
