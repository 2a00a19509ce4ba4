import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grammars.words import answer_classes, answer_prior, answer_vocabulary, pronunciations

VOCABULARY = answer_vocabulary()


def likeliest(cards, count):
    return {VOCABULARY[place] for place in np.argsort(-answer_prior(cards))[:count]}


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.sampled_from(VOCABULARY) | st.text(max_size=8), max_size=8))
def test_any_cards_give_every_word_a_chance(cards):
    prior = answer_prior(cards)
    assert prior.shape == (len(VOCABULARY),)
    assert prior.min() > 0
    assert prior.sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("cards", "answers"),
    [
        (["garden", "tool"], {"rake", "spade", "shovel"}),
        (["Birds", "water"], {"duck", "swan", "goose"}),
        (["color", "sky"], {"blue"}),
        (["marsh", "amphibian"], {"frog", "toad"}),  # neither card is in the table
        (["things to sit on"], {"chair", "bench"}),
    ],
)
def test_the_cards_call_for_their_answers(cards, answers):
    assert answers <= likeliest(cards, 20)


def test_a_cards_own_word_keeps_a_small_share():
    assert 0.005 < answer_prior(["kitchen", "metal"])[VOCABULARY.index("kitchen")] < 0.03


def test_unknown_cards_say_nothing():
    assert np.array_equal(answer_prior(["blorptang", "台所"]), answer_prior(()))


def test_without_cards_everyday_things_come_first():
    assert {"dog", "apple", "tree", "ball"} <= likeliest((), 100)


def test_a_caller_cannot_spoil_the_next_call():
    before = answer_prior(["music"]).copy()
    answer_prior(["music"])[:] = 0
    assert np.array_equal(answer_prior(["music"]), before)


def test_every_answer_can_be_pronounced():
    assert [word for word in VOCABULARY if not pronunciations(word)] == []


def test_classes_join_only_what_is_one_word():
    group = dict(zip(VOCABULARY, answer_classes(), strict=True))
    for a, b in [("mouse", "mice"), ("leaf", "leaves"), ("pear", "pairs"), ("gray", "grey"), ("knight", "night")]:
        assert group[a] == group[b]
    for a, b in [("rose", "row"), ("desert", "dessert"), ("new", "news"), ("paint", "painter"), ("leaf", "leave")]:
        assert group[a] != group[b]
