"""The events that a scoreboard needs."""

from tests.support.typed_table import CONNECTEAM, TEAM3


def test_the_start_says_who_plays_what(table):
    reply = table("play mission two with Mia, Sam and Tom")
    assert reply.of("game_start", "game", "variant", "names") == [("connecteam", "mission_2", ["Mia", "Sam", "Tom"])]


def test_the_standing_follows_turns_undo_names_and_a_restart(table):
    fields = ("score", "pair", "piles_left", "objectives_won")
    table(f"{CONNECTEAM}; pet and fur")
    assert table("cat / cat").of("standing", *fields) == [(2, [2, 3], 4, ["first"])]
    assert table.restarted().greeting.of("standing", *fields) == [(2, [2, 3], 4, ["first"])]
    assert table("undo").of("standing", *fields) == [(0, [1, 2], 5, [])]
    assert table("player two is Sam").of("standing", "names") == [["", "Sam", "", ""]]
    assert table("score; :wait 500").of("standing", "score") == []


def test_build_times_are_given(table):
    reply = table(f"{TEAM3}; ready; :wait 42; finished; ready; foul")
    assert reply.of("round_over", "seconds") == [42, None]
    assert reply.of("standing", "scores", "failures", "build_times")[-1] == ([1], 1, [42])
