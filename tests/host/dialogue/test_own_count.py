"""The players count for themselves, and cry out at the result."""

import pytest

from host.messages import Answered, Foul, Ruling
from tests.support.typed_table import CONNECTEAM, TEAM3

MATCH = Answered(Ruling("match", ("cat", "cat")), own_count=True)


@pytest.mark.parametrize(("lead", "cards"), [("pet and fur; cat / dog", ()), ("pet and fur", ("pet", "fur"))])
def test_a_turn_is_ruled_with_or_without_its_pile(table, lead, cards):
    table(f"{CONNECTEAM}; the objectives are first, last and streak; {lead}")
    assert table.listen.question.cards == cards
    reply = table.feed(MATCH)
    assert reply.of("verdict", "verdict") == ["match"] and "?" not in reply.said


def test_the_size_is_asked_only_where_it_wins_something(table):
    table(f"{CONNECTEAM}; pet and fur; cat / dog")
    assert table.feed(MATCH).said == "How many cards in that pile?"
    assert table.listen.question is None, "the cards may be counted aloud"
    assert table.bare("three").verdicts == [("match", 2)]


@pytest.mark.parametrize(
    "lead",
    [
        "play connect team with four players",
        "play with a draft",
        "teach us connect team with four players",
        f"{CONNECTEAM}; pet and fur; take a break",
        f"{CONNECTEAM}; pet and fur; end the game",
        f"{CONNECTEAM}; just keep score",
        f"{CONNECTEAM}; pass; no more piles",
        TEAM3,
    ],
)
def test_counting_means_nothing_when_no_turn_is_due(table, lead):
    table(lead)
    before = table.game
    assert table.feed(MATCH) == [] and table.game == before


def test_a_count_with_no_words_after_it_is_let_pass(table):
    table(CONNECTEAM)
    assert table.feed(Answered(Ruling("unsure", doubt="silence"), own_count=True)) == []


def test_a_count_on_a_pile_never_ends_in_silence(table):
    table(f"{CONNECTEAM}; pet and fur")
    assert table.feed(Answered(Ruling("unsure", doubt="silence"), own_count=True)).said.endswith("Count again?")
    assert table.feed(MATCH).verdicts == [("match", 2)]


def test_one_voice_after_a_count_does_not_hold_the_game_up(table):
    table(CONNECTEAM)
    assert table.feed(Answered(Ruling("unsure", doubt="lone"), own_count=True)).said.endswith("?")
    assert table("pet and fur").of("pile", "cards") == [["pet", "fur"]] and not table.game.turns


@pytest.mark.parametrize(("verdict", "score"), [("match", 2), ("miss", 0)])
def test_a_cry_settles_it_with_no_question(table, verdict, score):
    table(f"{CONNECTEAM}; pet and fur; ready")
    reply = table.feed(Answered(Ruling(verdict, foul=Foul("verb", "eat"), by_reaction=True)))
    assert reply.verdicts == [(verdict, score)] and "?" not in reply.said and "verb" not in reply.said
