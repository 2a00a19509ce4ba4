import pytest

from grammars.words import all_pronunciations, closest_card, pronunciations, zipf


def said(text):
    return [" ".join(phones) for phones in pronunciations(text)]


def test_the_noun_comes_first():
    assert said("Desert") == ["D EH Z ER T", "D IH Z ER T"]


def test_phrases_and_numbers_are_pronounced():
    assert said("ice cream") == ["AY S K R IY M"]
    assert said("42") == ["F AO R T IY T UW"]
    assert "DH AH K AE T" in said("the cat")


@pytest.mark.parametrize(("word", "sound"), [("splick", "S P L IH K"), ("snaption", "S N AE P SH AH N")])
def test_an_unknown_word_is_guessed(word, sound):
    assert word not in all_pronunciations()
    assert said(word) == [sound]


@pytest.mark.parametrize("text", ["", "...", "台所"])
def test_what_cannot_be_read_has_no_sound(text):
    assert pronunciations(text) == ()


def test_frequencies():
    assert zipf("the") > zipf("Dog") > zipf("heron") > zipf("splick") == 0


CARDS = ("kitchen", "at night", "knight", "ice cream", "wheels", "Christmas", "on the wall", "scary")


@pytest.mark.parametrize(
    ("text", "card"),
    [
        ("Kitchen.", "kitchen"),
        ("kitchin", "kitchen"),
        ("wheel", "wheels"),
        ("christmas", "Christmas"),
        ("knight", "knight"),
        ("wall", "on the wall"),
        ("I scream", "ice cream"),
        ("skary", "scary"),
        ("chicken", None),
        ("light", None),
        ("", None),
    ],
)
def test_closest_card(text, card):
    assert closest_card(text, CARDS) == card
