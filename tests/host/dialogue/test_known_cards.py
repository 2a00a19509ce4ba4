"""The cards that the table's own box has shown, which the ears are told to expect."""

import shutil
from itertools import islice, product
from pathlib import Path

from host.commands.records import erase_records
from host.dialogue.hosting import MOST_KNOWN_CARDS
from host.games import GAMES
from host.storage.journal import Journal
from host.storage.saved import Memory
from tests.support.typed_table import CONNECTEAM, TEAM3, Table


def test_a_pile_is_known_from_its_verdict_until_it_is_undone(table):
    table(f"{CONNECTEAM}; pet and fur")
    assert table.listen.known_cards == ()
    table("cat / dog")
    assert table.listen.known_cards == ("pet", "fur")
    table("undo")
    assert table.listen.known_cards == ()
    table("redo")
    assert table.listen.known_cards == ("pet", "fur")


def test_cards_that_were_mended_away_or_given_up_on_are_not_kept(table):
    table(f"{CONNECTEAM}; sky and weather; night, red and bird; not night, light; remove red; owl / owl")
    table("sea and sand; no; no; two; beach / beach")
    assert len(table.game.turns) == 2 and table.listen.known_cards == ("light", "bird")


def test_the_hosts_own_piles_are_not_the_boxs(table):
    table("play connect team without cards; next pile; cat / dog")
    assert table.game.turns[0].pile.cards and table.listen.known_cards == ()


def test_they_outlast_other_games_and_a_restart_until_the_records_are_erased(table):
    table(f"{CONNECTEAM}; pet and fur; cat / cat; sky and pet; bird / bird; no more piles; {TEAM3}")
    assert table.restarted().listen.known_cards == ("fur", "sky", "pet")
    table("end the game; yes; play connect team with two players; one pile; sea and sand; beach / beach")
    assert table.restarted().listen.known_cards == ("fur", "sky", "pet", "sea", "sand")
    erase_records(table.folder)
    assert table.restarted().listen.known_cards == ()


def test_those_longest_unseen_make_room(tmp_path):
    full = tuple(islice(map("".join, product("abcdefghij", repeat=3)), MOST_KNOWN_CARDS))
    Journal(tmp_path, GAMES).save_memory(Memory(known_cards=full))
    Table(tmp_path)(f"{CONNECTEAM}; pet and fur; cat / cat; no more piles; {TEAM3}")
    assert Journal(tmp_path, GAMES).memory.known_cards == (*full[2:], "pet", "fur")


def test_records_from_before_cards_were_kept_open_whole(tmp_path):
    table = Table(shutil.copytree(Path(__file__).parents[1] / "storage/format-1/648d895-box", tmp_path / "state"))
    assert [record.score for record in table.session.state.memory.records] == [6]
    assert table.listen.known_cards == ("pet", "fur", "sky", "sea")
