import pytest

from host.messages import Heard, Quiet, TimerFired, Trouble
from tests.support.typed_table import TEAM3

RACE = "play three versus three with six players"


def test_all_instructions_come_before_ready_and_only_the_count_after(table):
    opening = table(TEAM3).said
    assert all(words in opening for words in ("study the card", "eyes shut", "Shuffle", "computer, finished"))
    assert table.bare("ready").said == "Three, two, one, build!"


def test_only_the_stars_are_asked_for_and_ready_goes_past_the_question(table):
    assert table("play team three with four players").said == "One, two or three stars?"
    assert table("ready").of("round", "architect") == [1]
    assert (table.game.stars, table.listen.waits_for) == (1, "building")


def test_the_clock_runs_from_the_end_of_the_count(table):
    table(TEAM3)
    table.session.feed(Heard("ready", 0.0), 0.0)
    table.session.feed(Quiet(), 3.0)
    assert table(":wait 200").of("round_over", "t") == [183]


def test_calls_ticks_and_the_chime(table):
    reply = table(f"{TEAM3}; ready; :wait 180")
    assert reply.of("time", "t", "left") == [(60, 120), (120, 60), (150, 30)]
    assert reply.of("sound", "t", "sound") == [*((t, "tick") for t in range(170, 180)), (180, "chime")]
    quiet = table("no ticks; no time calls; ready; :wait 180")
    assert (quiet.of("time", "left"), quiet.of("sound", "sound")) == ([], ["chime"])


def test_the_rounds_length_is_a_house_rule(table):
    assert table(f"{TEAM3}, with two minute rounds; ready; :wait 300").of("round_over", "t") == [120]


def test_while_the_clock_runs_everything_else_waits_for_a_pause(table):
    table(f"{TEAM3}; ready; :wait 10")
    assert [table.bare(talk) for talk in ("done", "stop", "finished")] == [[], [], []]
    assert table("undo; my computer is slow").said == "Say pause first."
    assert "two minutes fifty" in table("stop").said
    assert "of four" in table(":wait 900; score").said
    assert table("resume; :wait 20; time").of("time", "left") == [150]


@pytest.mark.parametrize("ending", ["finished", "foul", "we give up", ":wait 180", "pause; end the game; yes"])
def test_the_builder_always_hears_eyes_open(table, ending):
    assert "Eyes open" in table(f"{TEAM3}; ready; {ending}").said


def last_second(table, hearing):
    table(f"{TEAM3}; ready; :wait 179.5")
    table.driver.now = 180
    return table.feed(TimerFired("clock", hearing))


def test_a_finish_still_being_heard_holds_the_verdict_but_not_the_chime(table):
    assert [event["event"] for event in last_second(table, hearing=True)] == ["sound"]
    table(":wait 1")
    assert table.feed(Heard("finished", began=179.6)).of("round_over", "success") == [True]
    assert table.game.rounds[0].build_time == pytest.approx(179.6)


def test_talk_at_the_chime_only_delays_the_verdict(table):
    last_second(table, hearing=True)
    assert table(":wait 3").of("round_over", "success") == [False]


@pytest.mark.parametrize(("began", "successes"), [(179.6, 1), (180.2, 0)])
@pytest.mark.parametrize("hearing", [True, False])
def test_a_finish_is_timed_from_when_it_began(table, hearing, began, successes):
    last_second(table, hearing)
    table(":wait 2")
    table.feed(Heard("finished", began))
    assert (len(table.game.rounds), table.game.scores) == (1, (successes,))


def test_we_had_it_works_after_a_lost_game_and_sets_no_record(table):
    assert table(TEAM3 + "; ready; :wait 180" * 3).of("game_over", "result") == ["lost"]
    reply = table("we had it")
    assert (reply.of("round_over", "success"), reply.of("round", "architect")) == ([True], [1])
    assert "no record" in table("what's our fastest build").said


@pytest.mark.parametrize("words", ["it fell", "it's wrong"])
def test_a_success_taken_back_offers_the_time_that_was_left(table, words):
    assert "one minute twenty" in table(f"{TEAM3}; ready; :wait 100; finished; {words}").said
    assert table("yes; :wait 100").of("round_over", "t", "success") == [(180, False)]


def test_a_foul_called_by_mistake_can_be_taken_back(table):
    assert "two minutes left" in table(f"{TEAM3}; ready; :wait 60; foul; that wasn't a foul").said
    assert table.game.rounds == ()


def test_declining_the_time_left_loses_the_round(table):
    assert table(f"{TEAM3}; ready; finished; it fell; no").of("round_over", "success") == [True, False]


@pytest.mark.parametrize(("outage", "running"), [(4, True), (600, False)])
def test_the_clock_waits_for_a_lost_device(table, outage, running):
    table(f"{TEAM3}; ready; :wait 30")
    table.feed(Trouble("device_lost"))
    table(f":wait {outage}")
    table.feed(Trouble("device_back"))
    assert (table.listen.waits_for == "building") is running
    assert table("time").of("time", "left") == [150]


def test_mind_merge_names_five_roles_and_waits_for_both_sides(table):
    assert "right Architect" in table("play mind merge").said
    assert table("ready; left finished; :wait 170").of("game_over", "result") == []
    assert table("right finished").of("game_over", "result") == ["won"]


def test_mind_merge_is_lost_with_one_side_built(table):
    assert table("play mind merge; ready; left finished; :wait 180").of("game_over", "result") == ["lost"]


def test_dimension_tension_asks_no_stars(table):
    assert table("play dimension tension with three players" + "; ready; finished" * 3).of("game_over", "result") == [
        "won"
    ]


def test_a_race_freezes_until_a_team_is_named(table):
    assert table(f"{RACE}; ready; finished").said.endswith("Freeze! Which team?")
    assert table.bare("blue").of("round_over", "team") == [2]
    assert table("ready; foul; team two").of("round_over", "team") == [1]


@pytest.mark.parametrize("words", ["it's a tie", "skip this card", "finished; a tie", "red finished; it was a tie"])
def test_ties_and_skips_score_nothing(table, words):
    table(f"{RACE}; ready; {words}")
    assert (table.game.scores, len(table.game.rounds)) == ((0, 0), 1)


def test_the_table_can_choose_and_name_the_teams(table):
    table("play three versus three with Al, Bo, Cy, Di, Ed and Flo; Al, Cy and Ed against Bo, Di and Flo")
    assert table.game.teams == ((1, 3, 5), (2, 4, 6))
    table("the blue team is Al, Bo and Cy; call team two the Tigers")
    assert table.game.teams == ((5, 4, 6), (1, 2, 3))
    assert table("ready; Tigers finished; ready; Ed is finished").of("round_over", "team") == [2, 1]


def test_with_both_boxes_a_foul_puts_a_team_out(table):
    table("play three versus three with twelve players, both boxes and four teams")
    assert table("ready; foul by red; red finished; yellow finished").of("round_over", "team") == [4]
    assert "one star only" in table("play a race with nine players, three teams and two stars").said
