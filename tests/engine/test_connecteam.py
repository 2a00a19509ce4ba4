import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.connecteam import moves
from engine.connecteam.game import Game, Pile
from engine.connecteam.tally import Needs, Tally, can_be_won, helpers, needs, result, tally
from engine.connecteam.variants import MISSIONS, VARIANTS, level
from engine.table import IllegalMove

USUAL = ("first", "last", "three_cards")


def play(turns, variant="connecteam", objectives=USUAL, players=4, piles=None):
    """A turn is a letter, M for a match or x for a miss, and the pile's size."""
    game = Game(variant, players, objectives, piles=piles or len(turns.split()))
    for turn in turns.split():
        game = moves.choose_pile(game, Pile(size=int(turn[1:] or 2)))
        game = moves.play_turn(game, "match" if turn[0] == "M" else "miss")
    return game


def refusal(move, *arguments):
    with pytest.raises(IllegalMove) as caught:
        move(*arguments)
    return caught.value.reason


def test_one_objective_a_turn_in_order_of_rank():
    game = play("M3", objectives=("streak", "three_cards", "first"), piles=3)
    assert tally(game) == Tally(
        ("three_cards", "streak"),
        (1, 2, 3, 4),
        (2,),
        score=2,
        won=("first",),
        met=("first", "three_cards"),
        taken="first",
    )
    assert tally(play("M3 M3 M3", objectives=game.objectives)).won == ("first", "three_cards", "streak")


def test_a_swap_gives_up_the_first_pile_objective():
    game = moves.claim(play("M3", piles=3), "three_cards")
    assert (tally(game).won, tally(game).open) == (("three_cards",), ("last",))
    assert refusal(moves.claim, game, "last") == "objective_not_met"


def test_three_in_a_row_take_both_streaks_and_a_miss_breaks_one():
    streaks = ("streak", "streak", "last")
    assert tally(play("M M M x", objectives=streaks)).won == ("streak", "streak")
    assert tally(play("M x M x", objectives=streaks)).won == ()


def test_the_last_pile_objective_follows_the_true_last_pile():
    game = play("x M")
    assert (game.over, tally(game).won) == (True, ("last",))
    reopened = moves.set_piles(game, 3)
    assert (reopened.over, tally(reopened).won) == (False, ())
    assert tally(moves.set_piles(reopened, 2)) == tally(game)
    assert moves.undo(reopened) == game


@pytest.mark.parametrize(("unanimous", "score"), [(False, 1), (True, 2)])
def test_two_of_three_is_a_point_but_the_objective_needs_all(unanimous, score):
    game = moves.offer_help(Game("connecteam", 3, ("three_players", "last", "streak"), piles=5), 3)
    game = moves.play_turn(game, "match", unanimous=unanimous)
    assert (tally(game).score, tally(game).help_cards) == (score, (1, 2))


def test_who_may_help():
    game = Game("connecteam", 4, USUAL, piles=5)
    assert refusal(moves.offer_help, game, 2) == "helper_in_pair"
    assert refusal(moves.offer_help, moves.offer_help(game, 3), 4) == "one_helper"
    spent = moves.play_turn(moves.offer_help(game, 4), "miss")
    assert (helpers(spent), refusal(moves.offer_help, spent, 4)) == ((1,), "help_spent")
    assert refusal(moves.offer_help, replace(game, variant="mission_7"), 3) == "no_help_cards"


@pytest.mark.parametrize(("variant", "players"), [("connecteam", 2), ("mission_7", 4)])
def test_without_help_cards_the_three_player_objective_is_never_drawn(variant, players):
    drawn = {card for seed in range(40) for card in moves.new_game(variant, players, random.Random(seed)).objectives}
    assert drawn == {"first", "last", "three_cards", "streak"}


def test_pairs_go_left_and_past_whoever_is_away():
    game = play("M M M M M", players=3, piles=9)
    assert [turn.pair for turn in game.turns] == [(1, 2), (2, 3), (3, 1), (1, 2), (2, 3)]
    assert moves.set_present(game, 1, False).pair == (3, 2)
    assert refusal(moves.set_present, moves.set_present(game, 1, False), 2, False) == "too_few_left"


def test_the_connection_scale():
    assert [level(score) for score in range(16)] == [0, 0, 0, 0, 1, 1, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5]


def scoring(mission, score):
    """A finished game with this score that meets the Mission's own rule."""
    rules = MISSIONS[mission]
    if rules.all_objectives:
        objectives = ("first", "streak", "streak", "last")[: rules.objectives]
        return play("M " * (score - rules.objectives), f"mission_{mission}", objectives)
    return play("M3 " * (score - 3), f"mission_{mission}", ("first", "streak", "streak"))


@pytest.mark.parametrize(
    ("mission", "good", "excellent", "symbiosis", "best"),
    [
        (1, 6, 11, 14, 15),
        (2, 6, 11, 13, 15),
        (3, 6, 11, 14, 15),
        (4, 9, 13, 15, 16),
        (5, 8, 11, 14, 15),
        (6, 10, 12, 14, 15),
        (7, 10, 12, 14, 15),
    ],
)
def test_every_band_edge_of_a_mission(mission, good, excellent, symbiosis, best):
    edges = [good, excellent - 1, excellent, symbiosis - 1, symbiosis, best]
    games = [scoring(mission, score) for score in edges]
    assert [tally(game).score for game in games] == edges
    assert [result(game) for game in games] == ["good", "good", "excellent", "excellent", "symbiosis", "symbiosis"]
    assert MISSIONS[mission].bands.result(good - 1) == "failure"


@pytest.mark.parametrize(
    ("variant", "turns", "lacking"),
    [
        ("mission_3", "M M M x", Needs(2, 0, 0, 0)),
        ("mission_2", "M3 M3 M3 x", Needs(1, 0, 0, 0)),
        ("mission_1", "M M3 M M M M M x", Needs(0, 1, 0, 0)),
        ("mission_2", "M M3 M4 M M M M M", Needs(0, 0, 1, 0)),
        ("mission_6", "M M M M3 M3 M3 M3 M3", Needs(0, 0, 1, 0)),
    ],
)
def test_a_mission_fails_for_one_thing_lacking(variant, turns, lacking):
    game = play(turns, variant)
    assert (needs(game), result(game)) == (lacking, "failure")


@pytest.mark.parametrize(
    ("score", "in_theme", "wanted"),
    [
        (7, 5, "failure"),
        (8, 2, "failure"),
        (8, 3, "good"),
        (8, 4, "excellent"),
        (8, 5, "symbiosis"),
        (12, 9, "symbiosis"),
    ],
)
def test_every_band_edge_of_a_challenge(score, in_theme, wanted):
    game = play("M " * (score - 2), "challenge")
    game = replace(game, turns=tuple(replace(turn, fits_theme=at < in_theme) for at, turn in enumerate(game.turns)))
    assert (tally(game).score, result(game)) == (score, wanted)


def test_mission_five_pays_until_a_pair_cannot():
    game = moves.pay(play("x", "mission_5", players=3, piles=12), 2)
    cards = [tally(game).help_cards]
    for _ in range(3):
        game = moves.play_turn(game, "miss")
        cards.append(tally(game).help_cards)
    assert cards == [(1, 3), (1,), (), ()]
    assert (tally(game).unpaid, can_be_won(game)) == (True, False)


def test_owning_up_fails_only_a_silent_mission():
    assert result(moves.own_up(scoring(3, 14))) == "failure"
    assert refusal(moves.own_up, scoring(1, 14)) == "talk_allowed"


@pytest.mark.parametrize(
    ("variant", "turns", "piles", "winnable"),
    [
        ("mission_1", "x", 12, False),
        ("mission_1", "M x x", 5, True),
        ("mission_1", "M x x x", 5, False),
        ("mission_3", "x x", 6, True),
        ("mission_3", "x x x", 6, False),
        ("mission_2", "M M M", 5, False),
    ],
)
def test_whether_a_mission_can_still_be_won(variant, turns, piles, winnable):
    assert can_be_won(play(turns, variant, piles=piles)) is winnable


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(sorted(VARIANTS)), st.integers(3, 6), st.integers(1, 12), st.randoms(use_true_random=False))
def test_random_games(variant, players, piles, rng):
    game = moves.set_piles(moves.new_game(variant, players * VARIANTS[variant].teams, rng), piles)
    hope = [can_be_won(game)]
    while not game.over:
        before = game
        game = moves.choose_pile(game, Pile(size=rng.choice([2, 2, 3, 4])))
        if helpers(game) and rng.random() < 0.3:
            game = moves.offer_help(game, rng.choice(helpers(game)))
        game = moves.play_turn(game, "match" if rng.random() < 0.85 else "foul", unanimous=True)
        game = moves.mend_turn(game, fits_theme=rng.random() < 0.6)
        assert moves.undo(game) == before
        hope.append(can_be_won(game))
    assert sum(tally(game).scores) == sum(turn.verdict == "match" for turn in game.turns) + len(tally(game).won)
    assert hope == sorted(hope, reverse=True), "what was called lost never comes back"
    assert hope[-1] == (result(game) != "failure")
