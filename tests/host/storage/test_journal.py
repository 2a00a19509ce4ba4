import errno
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time

import pytest

from engine.connecteam.tally import tally
from host.commands.records import describe_records, erase_records
from host.games import GAMES
from host.messages import Heard
from host.storage.journal import Journal
from tests.support.command import tablehost
from tests.support.typed_table import CONNECTEAM, TEAM3, Table

TWO_TURNS = f"{CONNECTEAM}; pet and fur; cat / cat; sky and sea; cloud / wave"
FINISHED = (
    "play mission three with Mia, Sam and Tom, we are the Owls; objectives first, last and streak; 3 piles"
    + "; next, match" * 3
)


@pytest.fixture
def table(tmp_path):
    return Table(tmp_path)


@pytest.mark.parametrize(
    "script",
    [
        f"{TWO_TURNS}; player one helps",
        "play mission five with three players; 9 piles; pass; player two",
        "play a challenge about space with two players; 9 piles; red and round; Mars / Mars; yes",
        "play connect team without cards; next pile; pass; next pile",
        "be my partner; next pile; anchor",
        f"{TEAM3}; ready; finished; ready; :wait 50; pause",
        "play mind merge; ready; left finished; pause",
        "play dimension tension with four players; skip player two; ready; foul",
        "play a race with nine players in three teams; ready; green finished; ready; foul by red; pause",
    ],
)
def test_every_variant_is_offered_resumed_and_undone_after_a_kill(table, script):
    table(script)
    later = table.restarted()
    assert "resume" in later.greeting.said and later.game == table.game
    resumed = later("resume")
    assert resumed.verdicts == [] and resumed.of("round_over", "success") == []
    assert later("undo").said.startswith("I took back") and later.game != table.game
    later("redo")
    assert later.game == table.game


def test_a_result_is_on_disk_before_it_is_announced(table):
    table(f"{CONNECTEAM}; pet and fur")
    outputs = table.session.feed(Heard("match", 0.0), 0.0)
    assert "verdict" in [getattr(output, "name", "") for output in outputs]
    assert tally(Journal(table.folder, GAMES).sitting.game).score == 2


def test_a_running_clock_is_saved_every_ten_seconds_and_exactly_on_closing(table):
    table(f"{TEAM3}; ready; :wait 73")
    assert table.restarted().game.attempt.left == 115
    table.session.close(73.0)
    assert table.restarted().game.attempt.left == 107


def test_a_last_write_torn_anywhere_loses_only_itself(table):
    table(TWO_TURNS)
    journal, announced = table.folder / "game.jsonl", table.game
    before = journal.read_bytes()
    table("pass")
    whole = journal.read_bytes()
    for length in range(len(before), len(whole) - 1, 37):
        journal.write_bytes(whole[:length])
        assert Journal(table.folder, GAMES).sitting.game == announced
    later = table.restarted()
    assert "damaged" not in later.greeting.said
    later("resume; next, miss")
    assert len(later.restarted().game.turns) == 3


@pytest.mark.parametrize("name", ["game.jsonl", "records.json"])
@pytest.mark.parametrize("content", [b"", b"\xff\x00junk", b"[1]\n", b'{"format":1,"table":7}\n', b"[" * 99999])
def test_a_damaged_save_is_set_aside_and_never_overwritten(table, name, content):
    for number, damaged in enumerate((content, content + b"?"), 1):
        (table.folder / name).write_bytes(damaged)
        later = table.restarted()
        assert "damaged" in later.greeting.said
        assert (table.folder / f"{name}.damaged-{number}").read_bytes() == damaged
    assert later(TWO_TURNS).verdicts and "damaged" not in later.restarted().greeting.said


def test_half_a_line_after_the_records_loses_none_of_them(table):
    table(f"{FINISHED}; {TEAM3}")
    records = table.folder / "records.json"
    records.write_bytes(records.read_bytes() + b'{"format":1,"tab')
    assert "best score is six" in table.restarted()("what's our best score").said


def test_an_impossible_last_line_falls_back_on_the_one_before(table):
    table(TWO_TURNS)
    journal = table.folder / "game.jsonl"
    last = json.loads(journal.read_text().splitlines()[-1])
    last["game"]["active"] = 9
    journal.write_text(f"{journal.read_text()}{json.dumps(last)}\n")
    later = table.restarted()
    assert "damaged" in later.greeting.said and later.restarted().game == table.game


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_when_it_cannot_save_it_says_so_once_plays_on_and_catches_up(table, monkeypatch, code):
    def refuse(_):
        raise OSError(code, os.strerror(code))

    table(CONNECTEAM)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", refuse)
        reply = table("pet and fur; cat / cat; louder; :wait 100; sky and sea; cloud / wave")
    assert reply.said.count("can't save") == 1 and reply.verdicts == [("match", 2), ("miss", 2)]
    assert "saving again" in table(":wait 31").said
    later = table.restarted()
    assert (later.game, later.session.settings.volume) == (table.game, 8)


def test_a_state_folder_that_cannot_be_made_or_vanishes(tmp_path):
    blocker = tmp_path / "file"
    blocker.touch()
    table = Table(blocker / "state")
    assert "can't save" in table.greeting.said and table(TWO_TURNS).verdicts
    blocker.unlink()
    table("pass")
    shutil.rmtree(blocker)
    table("pass")
    assert table.restarted().game == table.game


def test_the_wall_clock_may_jump(table, monkeypatch):
    table(f"{TEAM3}; ready; :wait 30")
    monkeypatch.setattr(time, "time", lambda: 0.0)
    table("pause")
    os.utime(table.folder / "game.jsonl", (0, 0))
    assert table.restarted()("resume; time").of("time", "left") == [150]


def test_table_talk_is_not_kept(table):
    table(f"{CONNECTEAM}; is grandma coming on Sunday?")
    table.bare("my password is swordfish")
    kept = "".join(path.read_text() for path in table.folder.iterdir())
    assert "grandma" not in kept and "swordfish" not in kept


def test_killed_in_mid_flow_it_has_every_verdict_that_it_announced(tmp_path):
    script = "play connect team with four players\n12 piles\n" + "pet and fur\ncat / cat\n" * 11
    command = [sys.executable, "-m", "host", "play", "--text", "--json", "--state", str(tmp_path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as host:
        host.stdin.write(script)
        host.stdin.flush()
        announced = 0
        for line in host.stdout:
            announced += '"event": "verdict"' in line
            if announced == 4:
                host.send_signal(signal.SIGKILL)
    assert len(Table(tmp_path).game.turns) >= announced >= 4


def test_records_are_listed_and_erased_but_an_unfinished_game_stays(table):
    table(f"{FINISHED}; {TEAM3}; ready; :wait 75; finished")
    assert describe_records(table.folder) == [
        "Games played: 2",
        "Best score, Mission three: 6 (Owls)",
        "Fastest build, TEAM3, 1-star: 75 s (Owls)",
        "Closest pair: Mia and Sam, 1 of 1 matched",
        "Missions won by Owls: 3 (good)",
    ]
    assert erase_records(table.folder) == 1
    later = table.restarted()
    assert later.game == table.game and "No Missions" in later("how is our campaign").said
    later("end the game; yes")
    assert (erase_records(table.folder), describe_records(table.folder)) == (1, ["No records yet."])


@pytest.mark.parametrize("script", [TWO_TURNS, f"{TEAM3}; ready; :wait 12; pause"])
def test_goodnight_says_saved_only_when_it_is(table, monkeypatch, script):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    table(script)
    with monkeypatch.context() as patch:
        patch.setattr(Journal, "save_game", refuse)
        farewell = table("goodnight").said
    assert "can't save this game" in farewell and "is saved" not in farewell
    assert "is saved" in table("wake up; yes; goodnight").said


@pytest.mark.parametrize(("field", "value"), [("helper", 9), ("payer", 0), ("active", 7), ("number", -1)])
def test_a_save_with_an_impossible_value_is_set_aside(table, field, value):
    table(TWO_TURNS)
    journal = table.folder / "game.jsonl"
    journal.write_text(re.sub(rf'"{field}":\w+', f'"{field}":{value}', journal.read_text()))
    assert "set it aside" in table.restarted().greeting.said and list(table.folder.glob("game.jsonl.damaged-*"))


@pytest.mark.parametrize("name", ["game.jsonl", "records.json"])
def test_erasing_spares_a_newer_format(table, name):
    table(FINISHED)
    newer = (table.folder / name).read_text().replace('"format":2', '"format":3')
    (table.folder / name).write_text(newer)
    done = tablehost("records", "erase", "--yes", "--state", table.folder)
    assert done.returncode == 1 and "newer format" in done.stderr and (table.folder / name).read_text() == newer
