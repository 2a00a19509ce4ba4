"""Within an evening, the referee leans the way that this table's turns have come out."""

import pytest

from host.messages import Answered, Ruling
from host.referee.lean import lean
from tests.support.typed_table import CONNECTEAM

DOUBTED = Answered(Ruling("unsure", doubt="words", odds=-1.0))
DENIED = Answered(Ruling("miss", odds=-2.5))


def lean_after(table, answer, reply):
    table(f"{CONNECTEAM}; pet and fur")
    table.feed(answer)
    table(reply)
    return table.listen.question.lean


def test_the_lean_grows_with_surprises_and_not_with_what_was_expected():
    assert lean([]) == lean([(6.0, True), (-6.0, False)] * 10) == 0
    assert 0 < lean([(-1.0, True)]) < 0.3 < 1 < lean([(-1.0, True)] * 12)
    assert lean([(1.0, False)] * 12) == pytest.approx(-lean([(-1.0, True)] * 12))


@pytest.mark.parametrize(
    ("answer", "reply", "settled"),
    [
        (DOUBTED, "yes", [(-1.0, True)]),
        (DOUBTED, "no", [(-1.0, False)]),
        (DENIED, "that was a match", [(-2.5, True)]),
        (DOUBTED, "yes; that was a miss", [(-1.0, False)]),
        (DOUBTED, "yes; undo; cat / dog", []),
        (DOUBTED, "close enough", []),
        (DENIED, "close enough", []),
        (DOUBTED, "pass", []),
    ],
)
def test_it_learns_from_the_tables_last_word_on_whether_the_words_were_the_same(table, answer, reply, settled):
    assert lean_after(table, answer, reply) == lean(settled)


@pytest.mark.parametrize(
    ("players", "wait", "kept"), [("four", 60, True), ("three", 60, False), ("four", 11000, False)]
)
def test_it_lasts_into_the_next_game_of_the_same_table_that_evening(table, players, wait, kept):
    learnt = lean_after(table, DOUBTED, "yes")
    table(f"no more piles; yes; :wait {wait}; {CONNECTEAM.replace('four', players)}")
    assert learnt > 0 and not table.game.turns
    assert table.listen.question.lean == learnt * kept


def test_nothing_of_it_is_saved(table):
    assert lean_after(table, DOUBTED, "yes") > 0
    again = table.restarted()
    again("yes")
    assert again.listen.question.lean == 0
