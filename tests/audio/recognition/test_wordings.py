import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from audio.recognition.decoder import Decoder
from audio.recognition.models import decoder_path
from audio.recognition.spelling import COMMA
from audio.recognition.wordings import Wordings
from tests.support.speakers import installed_models

CLAUSES = {"what's the score": 9, "what's the time": 1, "start the game": 0.25, "the end": 2}


@pytest.fixture(scope="module")
def speller():
    return Decoder(decoder_path(installed_models())).speller


@given(words=st.lists(st.sampled_from(["what's", "the", "score", "zebra", ","]), max_size=6))
def test_the_chances_of_the_next_token_add_up(speller, words):
    chances = Wordings(speller, CLAUSES).following(speller.tokens(" ".join(words)))
    assert np.delete(chances, COMMA).sum() == pytest.approx(1, abs=1e-3)  # a comma shares the end's chance
    assert chances.min() > 0


def test_the_more_like_the_clauses_a_text_is_the_likelier(speller):
    texts = ["what's the score", "what's the time", "what's the game", "what's the zebra"]
    chances = list(map(Wordings(speller, CLAUSES).log_chance, texts))
    assert chances == sorted(set(chances), reverse=True)


@pytest.mark.parametrize("between", [", ", " and "])
def test_each_clause_begins_afresh(speller, between):
    chance = Wordings(speller, CLAUSES, "and").log_chance
    assert chance(f"the end{between}start the game") == pytest.approx(chance("the end") + chance("start the game"))
