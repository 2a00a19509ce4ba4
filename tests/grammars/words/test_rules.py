import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grammars.words import Fault, answer_vocabulary, fault, same_word

words = st.sampled_from(answer_vocabulary())
text = words | st.text(max_size=12)


@settings(derandomize=True, max_examples=200)
@given(text, text)
def test_sameness_runs_both_ways(a, b):
    assert same_word(a, b) == same_word(b, a)


@settings(derandomize=True, max_examples=200)
@given(words)
def test_a_word_is_itself_and_may_not_be_on_a_card(word):
    assert same_word(word, f"The {word.upper()}")
    assert fault(word, [word]) == Fault("on_card", word, word)


@settings(derandomize=True, max_examples=100)
@given(text, st.lists(text, max_size=3), st.booleans())
def test_a_fault_names_one_of_the_cards_or_none(word, cards, heard):
    found = fault(word, cards, heard=heard)
    assert found is None or found.card in (cards if found.reason in ("on_card", "same_root") else [""])


@pytest.mark.parametrize(
    ("word", "cards", "expected"),
    [
        ("Painters", ["job", "Painting"], Fault("same_root", "painters", "Painting")),
        ("geese", ["goose"], Fault("on_card", "geese", "goose")),
        ("gardn", ["garden"], Fault("on_card", "gardn", "garden")),
        ("wall", ["on the wall"], Fault("on_card", "wall", "on the wall")),
        ("onion", ["on the wall"], None),
        ("sand castle", ["castle"], Fault("on_card", "sand castle", "castle")),
        ("write", [], Fault("verb", "write")),
        ("to swim", [], Fault("verb", "to swim")),
        ("Lisbon", [], Fault("name", "lisbon")),
        ("fire engine", [], Fault("composed", "fire engine")),
        ("purple spotted banana", [], Fault("composed", "purple spotted banana")),
        ("tooth brush", [], None),
        ("21", [], None),
        ("blorptang", [], None),
    ],
)
def test_faults_give_their_reason(word, cards, expected):
    assert fault(word, cards) == expected


@pytest.mark.parametrize("title", ["Lisbon", "New York", "Star Wars", "The Lion King", "Harry"])
def test_a_challenge_allows_names_and_titles(title):
    assert fault(title, ["idea"])
    assert fault(title, ["idea"], names_allowed=True) is None


@pytest.mark.parametrize("word", ["write", "fire engine"])
def test_a_challenge_allows_nothing_else(word):
    assert fault(word, [], names_allowed=True)


@pytest.mark.parametrize(
    ("word", "cards", "reason"),
    [
        ("knight", ["night", "sky"], "on_card"),
        ("knight", ["night", "castle"], None),
        ("night", ["night", "castle"], None),
        ("pear", ["pair", "fruit"], None),
        ("pear", ["pair", "shoes"], "on_card"),
        ("write", ["direction"], None),
        ("bring", ["party"], "verb"),
        ("hot dog", ["food"], None),
        ("fire engine", ["red"], "composed"),
    ],
)
def test_a_heard_word_may_be_any_that_sounds_like_it(word, cards, reason):
    found = fault(word, cards, heard=True)
    assert (found and found.reason) == reason


def test_a_typed_word_is_judged_as_spelt():
    assert fault("knight", ["night", "sky"]) is None
    assert fault("night", ["night", "castle"])
