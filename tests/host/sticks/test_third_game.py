"""A game that is only passed in gets everything that the shared dialogue has."""

import pytest

from grammars.intents import Intent
from grammars.language import Language
from grammars.understand import understand
from host.commands.records import describe_records
from host.ears.candidates import Sense
from host.ears.vocabulary import Vocabulary
from host.games import GAMES
from tests.host.sticks.hosting import LastStick, Sticks
from tests.support.typed_table import CONNECTEAM, Table

START = "play last stick with Mia and Sam"


@pytest.fixture
def table(tmp_path):
    return Table(tmp_path, games=(*GAMES, LastStick()))


def test_it_is_played_saved_resumed_and_undone(table):
    assert table(START).said == "Last Stick, for Mia and Sam. Whoever takes the last stick wins. Mia, how many?"
    assert table("take three; I take two sticks").said.endswith("Five sticks left. Mia, how many?")

    table = table.restarted()
    assert table.greeting.said == "There's an unfinished game of Last Stick. Shall we resume it?"
    assert table("yes").said == "On we go. Five sticks left. Mia, how many?"
    assert table("undo").said == "I took back the last move. Seven sticks left. Sam, how many?"
    assert table.restarted().game == Sticks("sticks", 2, (3,))

    ending = table("redo; take two; take three")
    assert (ending.of("game_over", "game", "seat"), ending.said[-9:]) == ([("sticks", 2)], "Sam wins!")
    assert "Last Stick, for Mia and Sam" in table("play again").said


def test_its_row_decides_what_needs_no_wake_word_and_the_reminder(table):
    table(START)
    assert table.bare("take one").said.startswith("Nine sticks left.")
    assert table(":wait 31").of("listen", "for", "wake_word_needed") == [("taking", True)]
    assert table.bare("take one") == []
    assert table(":wait 100").said == "Take one, two or three sticks."


def test_the_shared_questions_refusals_and_help_cover_it(table):
    assert "Last Stick" in table("what can two people play").said
    assert table("play last stick with nine players").said == "That game takes two to four players."
    table("three players")
    assert table("take four").said == "Take at most three."
    assert table("how many sticks may I take?").said == "One, two or three."
    assert table("help").said == "Say: take, and one, two or three."
    assert table("we have five piles").said == table("cat / cat").said == "That isn't part of this game."
    assert table("end the game; yes").of("game_over", "seat", "ended_early") == [(None, True)]


def test_the_ears_are_handed_its_phrases_and_the_shipped_language_is_unchanged(table):
    table(START)
    sense = Sense(table.listen, Vocabulary(()), woke=False)
    assert "take two sticks" in sense.listed
    assert sense.interpret("take two sticks").intents == (Intent("take", {"count": 2}),)
    assert Intent("play", {"game": "sticks"}) not in understand("play last stick", "idle", woke=True)


def test_its_records_stay_readable_without_it(table):
    table(f"{START}; take three; take three; take three; take one; {CONNECTEAM}; pet and fur; cat / cat")
    assert describe_records(table.folder)[0] == "Games played: 2"
    assert Table(table.folder).game == table.game


def test_a_game_that_is_not_on_the_list_is_refused(tmp_path):
    assert Table(tmp_path, games=(LastStick(),))("play team three").said == "I don't know that game."


def test_a_misnamed_part_of_a_language_file_is_refused(tmp_path):
    (tmp_path / "english.toml").write_text("[line]")
    with pytest.raises(ValueError, match=r"no part \[line\].*lines"):
        Language((tmp_path / "english.toml",))
