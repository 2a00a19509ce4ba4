import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.team3.blueprints import LEVELS, Brick, blueprints, can_be_built, card_numbers, shape, shuffled_cards

KIT = {2: 3, 4: 3}


@settings(derandomize=True, max_examples=3, deadline=None)
@given(st.integers())
def test_every_seed_gives_different_numbered_designs_that_balance_on_their_base(seed):
    cards = blueprints(seed)
    assert [card.number for card in cards] == list(range(1, 109))
    assert len({shape(card.bricks) for card in cards}) == len(cards)
    for card in cards:
        studs = [(brick.row, at) for brick in card.bricks for at in range(brick.left, brick.right)]
        base = [at for row, at in studs if row == 0]
        assert card.number in card_numbers(card.stars) and len(set(studs)) == len(studs)
        assert min(base) <= sum(at for _, at in studs) / len(studs) <= max(base)
        assert Counter(brick.length for brick in card.bricks) <= Counter(LEVELS[card.stars].kit)


def test_the_seed_settles_the_cards():
    assert blueprints(5) == blueprints(5) != blueprints(6)


@pytest.mark.parametrize(
    ("bricks", "builds"),
    [
        pytest.param([(0, 0, 2), (0, 4, 2), (1, 1, 4)], True, id="an arch"),
        pytest.param([(0, 0, 2), (1, 1, 4), (2, 3, 4)], False, id="topples"),
        pytest.param([(0, 3, 2), (1, 4, 4), (1, 0, 4)], False, id="topples before its counterweight is on"),
        pytest.param([(0, 0, 4), (2, 0, 4)], False, id="floats"),
        pytest.param([(0, 0, 4), (0, 3, 2)], False, id="overlaps"),
        pytest.param([(0, 0, 2), (0, 2, 2)], False, id="two pieces"),
        pytest.param([(row, 0, 2) for row in range(4)], False, id="too few bricks"),
    ],
)
def test_what_can_be_built(bricks, builds):
    assert can_be_built([Brick(*brick) for brick in bricks], KIT) == builds


def test_a_mirror_image_is_the_same_design():
    assert shape([Brick(0, 0, 4), Brick(1, 0, 2)]) == shape([Brick(0, 5, 4), Brick(1, 7, 2)])


def test_cards_that_were_called_lately_come_last():
    order = shuffled_cards(card_numbers(2), random.Random(1), recent=(40, 3, 38))
    assert sorted(order) == list(card_numbers(2)) and order[-2:] == (40, 38)
