from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.table import IllegalMove
from engine.team3 import moves
from engine.team3.game import Attempt


def play(game, rounds):
    """A round is the number of the team that builds it, or x when time runs out."""
    for outcome in rounds:
        game = moves.start_round(game, 180)
        game = moves.end_round(game, "time") if outcome == "x" else moves.finish(game, int(outcome))
    return game


def test_four_players_at_three_stars_need_seven_and_lose_at_four():
    game = moves.new_game("team3", 4, 3)
    assert not play(game, "111111xxx").over
    assert play(game, "111111xxx1").winner == 1
    lost = play(game, "111111xxxx")
    assert (lost.over, lost.winner) == (True, None)


@pytest.mark.parametrize(
    ("variant", "players", "stars", "targets"),
    [
        ("team3", 3, 1, (4, 3)),
        ("dimension_tension", 4, 1, (4, 4)),
        ("mind_merge", 5, 1, (1, 1)),
        ("race", 7, 1, (6, None)),
    ],
)
def test_targets(variant, players, stars, targets):
    game = moves.new_game(variant, players, stars)
    assert (game.wins_at, game.loses_at) == targets


def test_roles_move_on_after_a_failure_too_and_past_whoever_is_away():
    game = moves.new_game("team3", 4, 3)
    assert [tuple(play(game, "1x11"[:n]).roles().values()) for n in range(5)] == [
        (1, 2, 3),
        (2, 3, 4),
        (3, 4, 1),
        (4, 1, 2),
        (1, 2, 3),
    ]
    short = moves.set_present(game, 2, False)
    assert (tuple(short.roles().values()), short.wins_at) == ((1, 3, 4), 7)


def test_race_teams_differ_by_one_at_most_and_rotate_within_themselves():
    game = play(moves.new_game("race", 7), "121")
    assert game.teams == ((1, 2, 3, 4), (5, 6, 7))
    assert [tuple(game.roles(team).values()) for team in (1, 2)] == [(4, 1, 2), (5, 6, 7)]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("team3", 2), "players"),
        (("team3", 3, 4), "stars"),
        (("mind_merge", 6), "exact_players"),
        (("race", 5), "players"),
        (("race", 8, 1, 3), "teams_too_small"),
        (("race", 15, 1, 5), "team_count"),
        (("race", 9, 2, 3), "teams_and_stars"),
    ],
)
def test_impossible_games(arguments, reason):
    with pytest.raises(IllegalMove, match=f"^{reason}$"):
        moves.new_game(*arguments)


def test_a_foul_gives_the_point_away_or_puts_one_of_several_teams_out():
    assert moves.drop_out(moves.start_round(moves.new_game("race", 6), 180), "foul", 1).scores == (0, 1)
    game = moves.drop_out(moves.start_round(moves.new_game("race", 9, 1, 3), 180), "foul", 1)
    assert (game.scores, game.attempt.out) == ((0, 0, 0), (1,))
    with pytest.raises(IllegalMove, match="team_is_out"):
        moves.finish(game, 1)
    assert moves.drop_out(game, "foul", 3).scores == (0, 1, 0)


def test_mind_merge_waits_for_both_sides():
    left = moves.finish(moves.start_round(moves.new_game("mind_merge", 5), 180), structure="left")
    assert not moves.finish(left, structure="left").over
    assert moves.finish(left, structure="right").winner == 1


def test_we_had_it_saves_a_lost_game_but_sets_no_record():
    game = moves.had_it(play(moves.new_game("team3", 3), "xxx"))
    assert (game.over, game.scores, game.rounds[-1].build_time) == (False, (1,), None)


def test_taking_a_success_back_restores_the_clock_and_the_roles():
    running = moves.set_clock(moves.start_round(moves.new_game("team3", 3), 180), 42)
    assert moves.take_back(moves.finish(running)) == replace(running, attempt=Attempt(180, 42))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.sampled_from(["team3", "dimension_tension", "race"]), st.integers(6, 12), st.randoms(use_true_random=False))
def test_random_games_end_and_undo(variant, players, rng):
    game = moves.new_game(variant, players)
    while not game.over:
        before, team = game, rng.randint(1, len(game.teams))
        started = moves.start_round(game, 180)
        game = moves.finish(started, team) if rng.random() < 0.6 else moves.drop_out(started, "foul", team)
        assert moves.undo(game) == before
    assert max(game.scores) == game.wins_at or game.failures == game.loses_at


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(3, 9), st.data())
def test_anyone_can_take_any_role(players, data):
    seat = data.draw(st.integers(1, players))
    role = data.draw(st.sampled_from(["architect", "supervisor", "builder"]))
    roles = moves.give_role(moves.new_game("team3", players), seat, role).roles()
    assert roles[role] == seat and len(set(roles.values())) == 3


def test_a_newcomer_plays_and_the_targets_stay():
    before = moves.finish(moves.start_round(moves.new_game("team3", 3), 180))
    after = moves.join(before)
    assert (after.wins_at, after.loses_at, after.roles()["builder"]) == (before.wins_at, before.loses_at, 4)
    assert moves.join(moves.new_game("race", 7)).teams == ((1, 2, 3, 4), (5, 6, 7, 8))


def test_an_eased_round_scores_but_sets_no_record():
    running = moves.set_clock(moves.start_round(moves.new_game("team3", 3), 180), 120)
    assert moves.finish(running).rounds[0].record_time == 60
    longer = moves.finish(moves.add_time(running, 30))
    again = moves.finish(moves.start_round(moves.restart_round(running), 180))
    for game in (longer, again, moves.finish(moves.set_pace(running, "untimed"))):
        assert (game.scores, game.rounds[0].record_time, game.timed) == ((1,), None, True)
    assert longer.rounds[0].build_time == 60


def test_a_practice_scores_nothing_either_way():
    running = moves.start_round(moves.set_pace(moves.new_game("team3", 3), "practice"), 180)
    for game in (moves.finish(running), moves.drop_out(running, "gave_up")):
        assert (game.scores, game.failures) == ((0,), 0)
