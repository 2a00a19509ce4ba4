import numpy as np
import pytest

from audio.recognition.ctc import PHONE_IDS
from grammars.words import pronunciations
from host.ears.cards import Cards, as_pile

CARDS = Cards(["living room", "fruit", "red", "around the neck"])


@pytest.mark.parametrize(("likelier", "than"), [("fruit", "lemon"), ("lemon", "whereas"), ("living room", "red room")])
def test_some_words_are_likelier_on_a_card(likelier, than):
    assert CARDS.log_chance(likelier) > CARDS.log_chance(than)


def test_a_card_that_the_box_has_shown_is_expected_again():
    assert Cards([], ["Gizmo"]).log_chance("gizmo") > CARDS.log_chance("gizmo") + 5


def sounds_of(text):
    """Phoneme scores that leave little doubt."""
    phones = [PHONE_IDS[one] for phone in pronunciations(text)[0] for one in (phone, "_")]
    return np.where(np.eye(len(PHONE_IDS))[phones], 0, -7).astype(np.float32)


@pytest.mark.parametrize(
    ("heard", "meant"),
    [
        ("living room red", "living room, red"),
        ("fruit read", "fruit, red"),
        ("fruit and red", "fruit and red"),
        ("froop and lemon", "fruit and lemon"),
        ("red around the neck", "red, around the neck"),
    ],
)
def test_the_search_finds_the_pile_in_its_sounds(heard, meant):
    assert meant in map(as_pile, CARDS.word_list.runs(sounds_of(heard), 3))
