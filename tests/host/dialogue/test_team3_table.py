"""What a real table asks of TEAM3, and playing it with bricks."""

import pytest

from tests.support.typed_table import TEAM3

NAMED = "play team three with Mia, Sam, Tom and Ann and one star"


def test_the_table_chooses_the_builder(table):
    table(NAMED)
    assert table("let Mia be the builder").of("round", "architect", "supervisor", "builder") == [(3, 4, 1)]


def test_time_can_be_added_in_a_pause(table):
    assert table(f"{TEAM3}; ready; :wait 30; pause; add one minute; resume; time").of("time", "left") == [210]


@pytest.mark.parametrize(
    "easing",
    ["add one minute; ready", "no clock this round; ready", "ready; pause; start again; yes; ready"],
)
def test_an_eased_round_counts_but_sets_no_record(table, easing):
    assert table(f"{TEAM3}; {easing}; :wait 20; finished").of("round_over", "success", "seconds") == [(True, 20)]
    assert table.game.scores == (1,) and "no record" in table("what is the fastest build").said


def test_a_practice_round_has_no_clock_and_no_score(table):
    reply = table(f"{TEAM3}; practice round; ready; :wait 400; we give up")
    assert reply.of("time") == [] and reply.of("round_over", "practice") == [True] and table.game.failures == 0


def test_a_latecomer_joins_and_the_targets_stay(table):
    table(f"{NAMED}; ready; finished; Bo is joining")
    assert (table.game.players, table.game.wins_at, table.game.loses_at) == (5, 5, 4)
    assert table.restarted().session.state.sitting.table.names[-1] == "Bo"


def test_a_race_names_its_builders_every_round(table):
    table("play three versus three with Mia, Sam, Tom, Ann, Bo and Cy")
    assert "Builders Mia and Ann" in table("ready; red finished").said
    assert "Builders Sam and Bo" in table("ready; blue finished").said


def test_with_bricks_it_lists_them_and_calls_no_card_twice(table):
    reply = table("play team three with bricks with three players and two stars" + "; ready; finished; a duck" * 5)
    later = table.restarted()("play again" + "; ready; finished; a duck" * 5)
    cards = [card for one in (reply, later) for [card] in one.of("round", "cards")]
    assert "short bricks" in reply.said and len(set(cards)) == len(cards) == 10
