import pytest

from host.ears.candidates import Sense
from host.ears.vocabulary import Vocabulary, sounding_like
from host.messages import Listen

VOCABULARY = Vocabulary(("sky", "weather", "at night", "bird"))


@pytest.mark.parametrize(
    ("moment", "likelier", "than"),
    [
        ("idle", "play connect team with four players", "play connecting, win for players"),
        ("pile", "night and bird", "might and bird"),
        ("pile", "might and bird", "enemil and bird"),
        ("pile", "what's the score", "what's the store"),
        ("building", "stop", "stomp"),
    ],
)
def test_what_makes_more_sense_is_likelier(moment, likelier, than):
    sense = Sense(Listen(moment, moment), VOCABULARY, woke=True)
    assert sense.prior(likelier) > sense.prior(than)


@pytest.mark.parametrize(
    ("heard", "meant"),
    [
        ("play connecting", "play connect team"),
        ("might, bird", "night, bird"),
        ("first, last in three", "first, last and three"),
    ],
)
def test_familiar_words_are_offered_for_those_that_sound_like_them(heard, meant):
    assert meant in VOCABULARY.sound_alikes(heard)


def test_names_are_familiar_only_while_they_are_hinted():
    assert VOCABULARY.including(["Zelda"]).strange("skip Zelda") == 0
    assert VOCABULARY.strange("skip Zelda") == 1


def test_a_listed_phrase_is_found_by_sound():
    phrases = ("ready", "player two helps", "player six helps")
    assert sounding_like("Play your two health", phrases) == ["player two helps"]
    assert sounding_like("banana", phrases) == sounding_like("東京", phrases) == []
