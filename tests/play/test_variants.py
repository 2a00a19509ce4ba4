"""Every way to play, to its end, through the recorded driver's loop."""

import numpy as np
import pytest

from tests.support.speakers import WOMAN, say, silence

PILES = [("kitchen and job", ("chef", "chef")), ("animal and night", ("owl", "badger"))]


@pytest.mark.parametrize(
    ("game", "result"),
    [
        ("Connect Team with two players", None),
        ("mission 1 with three players", "failure"),
        *(pytest.param(f"mission {n} with three players", "failure", marks=pytest.mark.long) for n in range(2, 8)),
        ("a challenge with four players", "failure"),
    ],
)
def test_connecteam_with_the_box(simulated, game, result):
    family = simulated(explanations="brief")
    family.start(f"play {game}")
    family.play_piles(PILES)
    over = family.latest("game_over")
    assert (over.get("game"), over.get("result")) == ("connecteam", result), family.story()
    assert over["score"] in (1, 2), "one match, and perhaps the objective for the first pile"


@pytest.mark.long
def test_a_dealt_game_of_twelve_piles_in_a_room_that_echoes(simulated):
    family = simulated(echo=1.5)
    family.start("play Connect Team without cards with four players")
    family.play_piles([(None, None)] * 10 + [(None, ("zebra", "anchor"))] * 2)
    assert len({tuple(event["cards"]) for event in family.all("pile")}) == 12
    assert 10 <= family.latest("game_over")["score"] <= 13, family.story()
    assert family.overrulings <= 2, family.story()


@pytest.mark.parametrize(("request_", "words"), [("a draft with three players", None), ("with me", ("zebra",))])
def test_the_draft_and_the_host_as_partner(simulated, request_, words):
    family = simulated(explanations="brief")
    family.start(f"play {request_}")
    family.play_turn(None, words)
    family.insist("no more piles", lambda: family.latest("game_over"))
    assert (family.latest("game_over")["score"] > 0) == (words is None)


def test_one_at_a_time_after_a_timed_count(simulated):
    family = simulated(explanations="brief", one_at_a_time=True, thinking_seconds=3)
    family.start("play Connect Team without cards with two players")
    family.table.wait(20, lambda: family.awaited == "answer")
    assert family.awaited == "answer", family.story()
    family.play_turn(None, ("zebra", "anchor"), [np.concatenate([say("zebra"), silence(0.9), say("anchor", WOMAN)])])
    assert (family.latest("verdict")["verdict"], family.overrulings) == ("miss", 0)


@pytest.mark.parametrize(
    ("game", "endings", "outcome"),
    [
        ("Team Three with three players and one star", ["we give up", "foul", "foul"], {"result": "lost"}),
        ("Dimension Tension with three players", ["finished"] * 3, {"result": "won"}),
        ("Mind Merge", ["finished"], {"result": "won"}),
        ("three versus three with six players", ["team two finished"] * 6, {"team": 2}),
        pytest.param(
            "three versus three with twelve players and four teams",
            ["team four finished"] * 6,
            {"team": 4},
            marks=pytest.mark.long,
        ),
    ],
)
def test_team3(simulated, game, endings, outcome):
    family = simulated(explanations="brief")
    family.start(f"play {game}")
    for ending in endings:
        family.play_round(ending)
    assert family.latest("game_over").items() >= {"game": "team3", **outcome}.items(), family.story()
