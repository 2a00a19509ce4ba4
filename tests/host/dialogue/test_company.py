"""Remarks, finales, explanations and family play."""

import pytest

from grammars.deck import suggest
from grammars.deck.cards import children_answers
from grammars.speaking.lines import entry
from tests.support.typed_table import CONNECTEAM, TEAM3, Table

NAMES = ("Mia", "Sam", "Tom", "Ann")
NAMED = "play connect team with Mia, Sam, Tom and Ann; we have nine piles"
MATCH, MISS = "pet and fur; cat / cat", "pet and fur; rabbit / anchor"
FAMILY = "play connect team with three players, family mode; we have five piles"


def remarks(reply):
    """The kinds of remark in a reply, by the fixed words of their lines."""
    kinds = {kind: wordings for kind, wordings in entry("remark").items() if isinstance(wordings, list | str)}
    return [
        kind
        for kind, wordings in kinds.items()
        for wording in ([wordings] if isinstance(wordings, str) else wordings)
        if max(wording.replace("}", "{").split("{")[::2], key=len) in reply.said
    ]


@pytest.mark.parametrize(
    ("before", "turn", "noticed"),
    [
        ([], MATCH, []),
        ([MATCH], MATCH, []),
        ([MATCH, MATCH], MATCH, ["streak"]),
        ([MATCH, MISS], MATCH, []),
        ([MISS, MISS], MATCH, ["first_point"]),
        ([MATCH, MISS, MISS], MATCH, ["comeback"]),
        ([MISS, MATCH, MISS, MATCH], MATCH, ["first_for_pair"]),
        ([], "home and comfort; sofa / couch", ["near_miss"]),
        ([], MISS, []),
    ],
)
def test_it_notices_one_true_thing_at_most(table, before, turn, noticed):
    table("; ".join([NAMED, *before]))
    assert remarks(table(turn)) == noticed


def test_a_record_is_noticed_when_it_falls(table):
    table(f"{CONNECTEAM}; {MATCH}; {MISS}; no more piles; play again; we have five piles")
    table(f"the objectives are first, last and three cards; {MATCH}")
    assert remarks(table(MATCH)) == ["record"]


def test_remarks_can_be_turned_off(table):
    table(f"{NAMED}; no remarks; {MATCH}; {MATCH}")
    assert remarks(table(MATCH)) == [] and "Mia" not in table("no more piles").said


def test_one_verdict_is_not_worded_like_the_last(table):
    table(NAMED)
    openings = [table(f"pet and fur; {words}").of("say", "text")[-3:] for words in ["cat / cat"] * 4]
    assert len({tuple(one) for one in openings}) == 4


@pytest.mark.parametrize("turns", [[MATCH] * 4, [MISS] * 4, [MISS, MATCH], [MATCH, MISS, MISS, MISS, MATCH], [MISS]])
def test_the_finale_names_everyone_and_offers_more(table, turns):
    table("; ".join([NAMED, *turns]))
    finale = table("no more piles").said
    assert all(name in finale for name in NAMES) and "computer, play" in finale
    assert ("scor" in finale.split("Final score")[1]) == (MATCH in turns)


def test_team3_gives_build_times_and_a_finale(table):
    table("play team three with Mia, Sam and Tom and one star")
    replies = [table(f"ready; :wait {seconds}; finished") for seconds in (50, 20, 40, 30)]
    assert "fifty seconds" in replies[0].said and "a new record" in replies[1].said
    assert "Mia built fastest, in twenty seconds" in replies[-1].said
    assert all(name in replies[-1].said for name in NAMES[:3]) and "two stars" in replies[-1].said


@pytest.mark.parametrize(
    ("turn", "question", "words"),
    [
        ("baking and job; baker / baker", "why", "shares its root with the card baking"),
        ("home and comfort; sofa / couch", "why", "Only the very same word"),
        ("home and comfort; sofa / couch", "what did you hear", "I heard sofa and couch"),
        ("home and comfort; pass", "why", "You passed"),
        (f"{MISS}; that was a match", "why", "You told me"),
    ],
)
def test_a_ruling_is_explained_and_nothing_changes(table, turn, question, words):
    table(f"{CONNECTEAM}; {turn}")
    before = table.game
    assert words in table(question).said and table.game == before


def test_a_question_is_explained_and_stays_open(table):
    table(f"{CONNECTEAM}; pet and fur; ready")
    table.unsure()
    assert table("why").said.endswith("rather ask than guess. Same word?")
    assert table.bare("yes").of("verdict", "verdict") == ["match"]


def test_a_card_is_spelt_as_written(table):
    assert "K, N, I, G, H, T" in table(f"{CONNECTEAM}; knight and castle; spell night").said


def test_the_lesson_is_mentioned_once_and_nothing_is_asked(table):
    first = table("play connect team without cards").said
    assert "teach us" in first and "?" not in first
    assert "teach us" not in table("pass; end the game; yes; play connect team without cards").said


def test_in_family_play_a_foul_is_explained_and_scores(table):
    reply = table(f"{FAMILY}; baking and job; baker / baker")
    assert reply.of("verdict", "verdict") == ["match"] and "comes from baking" in reply.said


def test_close_enough_gives_the_point(table):
    assert table(f"{FAMILY}; home and comfort; sofa / couch; close enough").of("verdict", "verdict") == [
        "miss",
        "match",
    ]


@pytest.mark.parametrize("seed", range(3))
def test_children_get_piles_that_they_can_answer_and_hints_that_give_nothing_away(tmp_path, seed):
    table = Table(tmp_path, seed)
    table("play without cards with three players, family mode")
    for cards in table.game.dealt:
        assert any(set(cards) <= set(true_of_it) for true_of_it in children_answers().values())
        assert suggest(cards) not in table("hint; hint; hint").said.lower().replace(".", " ").split()
        table("pass")


def test_family_play_is_remembered_and_its_records_are_kept_apart(table):
    table(f"{FAMILY}; {MATCH}; no more piles")
    later = table.restarted()
    assert "Family play" in later("play again").said
    assert "no record" in later("family mode off; what is the best score").said


def test_a_family_mission_is_not_for_the_campaign(table):
    table("play mission three without cards with three players, family mode")
    for cards in table.game.dealt:
        reply = table(f"{suggest(cards)} / {suggest(cards)}")
    assert reply.of("game_over", "result") != ["failure"] and "No Missions won" in table("how is our campaign").said


def test_children_have_longer_to_build(table):
    table(f"{TEAM3}, family mode; ready")
    assert table.game.attempt.length == 300
