import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grammars.deck import Dealer, Deck, builtin_deck, obvious_answers, suggest
from grammars.deck.cards import builtin_answers, children_answers
from grammars.deck.glossary import meaning_of
from grammars.deck.hints import are_alike, further_cards
from grammars.deck.themes import theme_cards, themes
from grammars.words import fault, same_word, zipf

SIZES = [2, 3, 2, 2, 4, 2, 3, 2, 3, 2, 2, 3]
OWN_CARDS = "kitchen round garden cold animal music noisy wooden sea breakfast school red small night travel soft"
OWN_DECK = Deck(tuple(OWN_CARDS.split()))


def dealt(deck, seed=0, *, hard=False, avoid=()):
    return Dealer(deck, random.Random(seed), avoid=avoid).piles(SIZES, 2 if hard else 1)


def test_the_built_in_deck_is_large_and_no_two_cards_sound_alike():
    cards = builtin_deck().cards
    assert len(cards) >= 200
    assert [(a, b) for at, a in enumerate(cards) for b in cards[:at] if same_word(a, b)] == []
    assert not [card for card in cards if "," in card or " and " in card]


def test_every_built_in_answer_is_legal_with_all_its_cards():
    assert [word for word, cards in builtin_answers().items() if fault(word, cards)] == []
    assert [(w, card) for w, cards in builtin_answers().items() for card in cards if fault(w, [card], heard=True)] == []


@settings(derandomize=True, max_examples=8, deadline=None)
@given(st.integers(), st.booleans())
def test_a_deal_has_its_sizes_no_card_twice_and_an_answer_to_each_pile(seed, hard):
    piles = dealt(builtin_deck(), seed, hard=hard)
    assert list(map(len, piles)) == SIZES
    assert len({card for pile in piles for card in pile}) == sum(SIZES)
    for pile in piles:
        answer = suggest(pile)
        assert set(pile) <= set(builtin_answers()[answer])
        assert fault(answer, pile) is None


def test_the_seed_settles_the_deal():
    assert dealt(builtin_deck(), 1) == dealt(builtin_deck(), 1) != dealt(builtin_deck(), 2)


@pytest.mark.parametrize("hard", [False, True])
def test_piles_do_not_repeat_over_thirty_games(hard):
    played = set()
    for _ in range(30):
        played |= set(map(frozenset, dealt(builtin_deck(), hard=hard, avoid=played)))
    assert len(played) == 30 * len(SIZES)


def test_easy_piles_have_their_answers_two_most_telling_cards():
    def telling(piles):
        return sum(any(pile[:2] == cards[:2] for cards in builtin_answers().values()) for pile in piles)

    assert telling(dealt(builtin_deck())) == len(SIZES)
    assert telling(dealt(builtin_deck(), hard=True)) < len(SIZES) / 2


def test_the_higher_the_rung_the_more_answers_fit_a_pile():
    ladder = Dealer(builtin_deck(), random.Random(1)).ladder([2] * 12, range(5))
    fitting = [[sum(set(pile) <= set(true) for true in builtin_answers().values()) for pile in row] for row in ladder]
    easiest, _, middle, harder, hardest = map(sum, zip(*fitting, strict=True))
    assert 12 <= easiest <= middle < harder < hardest
    assert len({pile for row in ladder for pile in row}) == 60


def test_every_built_in_card_has_a_meaning_in_short_everyday_words():
    meanings = {card: meaning_of(card)[1] for card in builtin_deck().cards}
    assert max(len(meaning.split()) for meaning in meanings.values()) <= 14
    words = [word for meaning in meanings.values() for word in re.findall("[a-z]{3,}", meaning)]
    assert sum(zipf(word) < 3 for word in words) < 0.02 * len(words)
    assert (meaning_of("dolls"), meaning_of("balls")[0], meaning_of("bark")[0]) == (None, "ball", "barking")
    assert meaning_of("zzyx") is None


def test_a_users_deck_is_dealt_in_piles_that_have_answers():
    piles = dealt(OWN_DECK)
    assert list(map(len, piles)) == SIZES
    assert len(set(map(frozenset, piles))) == len(SIZES)
    assert {card for pile in piles for card in pile} <= set(OWN_DECK.cards)
    for pile in piles:
        assert min(obvious_answers(card).get(suggest(pile), 0) for card in pile) > 0.3


def test_a_tiny_deck_of_unknown_cards_is_still_dealt():
    piles = dealt(Deck(("кухня", "blorp", "zzyx", "台所")))
    assert [len(set(pile)) for pile in piles] == SIZES
    assert suggest(piles[0]) is None


def test_the_host_never_suggests_a_foul():
    for seed in range(20):
        assert "bak" not in suggest(["baking", "job"], random.Random(seed))


def test_a_cards_obvious_answers_are_legal():
    answers = obvious_answers("Snow")
    assert {"ice", "sled"} <= answers.keys()
    assert not {"snow", "snowman", "banana"} & answers.keys()


@pytest.mark.parametrize("children", [False, True])
@pytest.mark.parametrize("theme", [*themes(), "the ocean", "Christmas"])
def test_a_theme_gets_more_different_answers_than_the_top_level_needs(theme, children):
    cards = theme_cards(theme)
    piles = Dealer(builtin_deck(), random.Random(theme), children=children, theme=cards).piles(SIZES, 0)
    assert len(set(piles)) == len(SIZES)
    assert len({suggest(pile) for pile in piles if cards & set(pile)}) > 5


def test_a_theme_is_found_as_a_table_would_word_it():
    assert theme_cards("outer space") == theme_cards("Planets") == theme_cards("space") != frozenset()
    assert theme_cards("birds") < theme_cards("wild animals")
    assert not theme_cards("quantum physics") and not theme_cards("")


def test_children_get_only_childrens_piles_for_ten_games_without_a_repeat():
    played = set()
    simple = {frozenset(cards[:size]) for cards in children_answers().values() for size in (2, 3)}
    for seed in range(10):
        piles = Dealer(builtin_deck(), random.Random(seed), avoid=played, children=True).piles([2] * 8 + [3] * 4, 0)
        played |= set(map(frozenset, piles))
    assert len(played) == 120 and played <= simple


def test_the_first_two_cards_of_a_childs_pile_lead_to_its_answer():
    assert [word for word, cards in children_answers().items() if suggest(cards[:2]) != word] == []


def test_clues_are_further_cards_and_near_misses_are_near():
    assert further_cards(["animal", "moo"]) == ("farm", "milk")
    assert further_cards(["blorp", "zzyx"]) == ()
    assert are_alike("sofa", "couch") and not are_alike("zebra", "anchor") and not are_alike("blorp", "sofa")
