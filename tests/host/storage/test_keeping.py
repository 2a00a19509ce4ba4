"""What a household stored is kept, and nothing else is."""

import errno
import json
import os
import stat
from pathlib import Path

import pytest

from engine.connecteam.tally import tally
from host.commands.records import describe_records, erase_records
from tests.host.storage.test_journal import FINISHED, TWO_TURNS
from tests.support.command import tablehost
from tests.support.typed_table import CONNECTEAM, TEAM3, Table

OTHERS = "play team three with Ann, Bob and Cal and one star"
CHALLENGE = "play a challenge about space with three players; objectives first, last and three cards"


@pytest.fixture
def table(tmp_path):
    return Table(tmp_path)


def stored(table):
    return "".join(path.read_text(errors="replace") for path in table.folder.iterdir())


def rewrite(path, change, **layout):
    text = "".join(json.dumps(change(json.loads(line)), **layout) + "\n" for line in path.read_text().splitlines())
    path.write_text(text)
    return text


@pytest.mark.parametrize("name", ["game.jsonl", "records.json"])
def test_a_newer_file_stays_exactly_where_it_is(table, name):
    table(f"{FINISHED}; {TEAM3}")
    newer = rewrite(table.folder / name, lambda saved: saved | {"format": 99})
    later = table.restarted()
    assert "newer tablehost" in later.greeting.said and "damaged" not in later.greeting.said
    played = later(f"{FINISHED}; yes; next, match; :wait 100; {OTHERS}; yes; goodnight")
    assert "newer" not in played.said and "can't save this game" in played.said
    assert (table.folder / name).read_text() == newer and not list(table.folder.glob("*damaged*"))
    assert "newer format" in describe_records(table.folder)[-1]


@pytest.mark.parametrize("name", ["game.jsonl", "records.json"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_in_any_layout_is_no_damage(table, name, encoding):
    table(f"{FINISHED}; {TEAM3}; ready; finished")
    before = describe_records(table.folder)
    indented = rewrite(table.folder / name, lambda saved: saved, indent=2)
    (table.folder / name).write_text(indented, encoding, newline="\r\n")
    later = table.restarted()
    assert "damaged" not in later.greeting.said and describe_records(table.folder) == before
    later("resume; ready; foul")
    assert later.restarted().game == later.game


def test_unknown_fields_are_kept_wherever_they_stand(table):
    def in_the_game(saved):
        saved["game"]["turns"][:1] = [turn | {"mood": {"laughs": 2}} for turn in saved["game"]["turns"][:1]]
        return saved | {"room": "kitchen"}

    table(f"{FINISHED}; {TWO_TURNS}")
    rewrite(table.folder / "game.jsonl", in_the_game)
    rewrite(table.folder / "records.json", lambda saved: saved | {"records": [saved["records"][0] | {"prize": "cake"}]})
    later = table.restarted()
    later("resume; next, miss; next, miss")
    game = json.loads((table.folder / "game.jsonl").read_text().splitlines()[-1])
    assert game["room"] == "kitchen" and [turn.get("mood") for turn in game["game"]["turns"]][:2] == [
        {"laughs": 2},
        None,
    ]
    later(f"next, miss; {OTHERS}")
    assert [one.get("prize") for one in json.loads((table.folder / "records.json").read_text())["records"]] == [
        "cake",
        None,
    ]


def test_records_that_cannot_be_read_just_now_are_joined_when_they_can(table, monkeypatch):
    def read_bytes(path, real=Path.read_bytes):
        if path.name == "records.json":
            raise OSError(errno.EIO, "Input/output error")
        return real(path)

    table(f"{FINISHED}; {TEAM3}; ready; finished; end the game; yes")
    content = (table.folder / "records.json").read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(Path, "read_bytes", read_bytes)
        later = table.restarted()
        assert "can't read a saved file" in later.greeting.said
        later(f"{OTHERS}; ready; finished")
    assert (table.folder / "records.json").read_bytes() == content
    assert "saving again" in later(":wait 31").said
    assert describe_records(table.folder)[:2] == ["Games played: 3", "Best score, Mission three: 6 (Owls)"]


def test_torn_records_come_back_from_their_copy_and_the_list_says_so(table):
    table(f"{FINISHED}; {TEAM3}")
    before, records = describe_records(table.folder), table.folder / "records.json"
    records.write_bytes(records.read_bytes()[:40])
    assert "damaged" in table.restarted().greeting.said
    *after, notice = describe_records(table.folder)
    assert after == before and "records.json.damaged-1" in notice


def test_a_full_disk_cannot_lose_a_rescued_game(table, monkeypatch):
    def refuse(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    table(TWO_TURNS)
    with (table.folder / "game.jsonl").open("a") as journal:
        journal.write("junk\n")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", refuse)
        table.restarted()
    assert table.restarted().game == table.game


def test_what_format_1_set_aside_wrongly_is_taken_back(table):
    table(f"{FINISHED}; {TWO_TURNS}")
    for name in ("records.json", "game.jsonl"):
        rewrite(table.folder / name, lambda saved: saved | {"format": 1, "note": "mine"})
        (table.folder / name).rename(table.folder / f"{name}.damaged-1")
    since = Table(table.folder / "since")
    since(f"{OTHERS}; ready; finished; end the game; yes")
    for name in ("records.json", "game.jsonl"):
        (since.folder / name).rename(table.folder / name)
    later = table.restarted()
    assert later.game == table.game and "resume" in later.greeting.said
    assert describe_records(table.folder)[0] == "Games played: 3" and not list(table.folder.glob("*damaged*"))
    assert "Missions won by Owls: 3 (good)" in describe_records(table.folder)


def test_erasing_removes_every_copy_and_never_goes_unasked(table):
    table(f"{FINISHED}; {TWO_TURNS}")
    for name in ("records.json", "game.jsonl"):
        (table.folder / name).write_bytes((table.folder / name).read_bytes()[:-20] + b"\n")
    table.restarted()(f"{OTHERS}; yes")
    refused = tablehost("records", "erase", "--state", table.folder, typed="yes\n")
    assert refused.returncode == 1 and "--yes" in refused.stderr and "Mia" in stored(table)
    erase_records(table.folder)
    assert "Mia" not in stored(table) and table.restarted().game.variant == "team3"


@pytest.mark.parametrize(
    "script",
    [
        "doctor and nasty divorce",
        "doctor and divorce; no",
        "doctor and divorce; no; ready; cat / cat",
        "doctor and divorce; pet and fur",
        "doctor and divorce; no; pet and fur; cat / cat",
        "doctor and divorce; we have six piles; no; pet and fur",
        "pet and fur; divorce / divorce; undo",
        "doctor and divorce; lawyer / lawyer; undo; goodnight",
    ],
)
def test_only_what_stands_as_played_is_kept(table, script):
    table(f"{CONNECTEAM}; {script}")
    assert "divorce" not in stored(table)


@pytest.mark.parametrize("cards", [("pet", "fur"), ("garage", "woman"), ("living room", "soft")])
def test_the_pile_in_hand_outlives_a_restart(table, cards):
    table(f"{CONNECTEAM}; {' and '.join(cards)}")
    again = table.restarted()
    assert cards[1] in again("resume").said
    assert (again.game.pile.cards, again.listen.waits_for) == (cards, "ready")


@pytest.mark.parametrize("interruption", ["restart", "goodnight", "take a break"])
@pytest.mark.parametrize(
    ("script", "question", "reply", "changed"),
    [
        (f"{CHALLENGE}; 5 piles; red and round; Mars / Mars", "space?", "yes", lambda game: tally(game).in_theme == 1),
        (f"{CONNECTEAM}; next, miss; next, match", "pile?", "three", lambda game: tally(game).score == 2),
        (
            "play mission five with three players; 9 piles; pass",
            "?",
            "player two",
            lambda game: game.turns[0].payer == 2,
        ),
        ("play a race with six players; ready; finished", "Which team?", "blue", lambda game: sum(game.scores) == 1),
    ],
)
def test_a_question_that_changes_the_score_comes_back(table, interruption, script, question, reply, changed):
    asked = table(script).of("say", "text")[-1]
    if interruption == "restart":
        table = table.restarted()
    else:
        table(interruption + "; wake up" * (interruption == "goodnight"))
    assert table("resume").of("say", "text")[-1] == asked and asked.endswith(question)
    table(reply)
    assert changed(table.game) and table.restarted().session.state.sitting.question is None


def test_an_unsure_turn_is_asked_about_again_with_its_pile(table):
    table(f"{CONNECTEAM}; pet and fur")
    table.unsure()
    later = table.restarted()
    assert later("resume").said.endswith("Same word?") and later("yes").verdicts == [("match", 2)]
    assert later.game.turns[0].pile.cards == ("pet", "fur")


def test_the_result_waits_over_a_restart_for_the_last_turns_question(table):
    table(f"{CHALLENGE}; 1 pile; red and round; Mars / Mars")
    later = table.restarted()
    assert later.greeting.said.endswith("space?") and later("yes").of("game_over", "score") == [2]


def test_other_programs_hear_of_what_was_said_with_goodnight(table):
    table(f"{CONNECTEAM}; pet and fur; cat / cat")
    assert table("undo and goodnight").of("standing", "score") == [0]
    assert table("wake up; yes; next, miss; no more piles and goodnight").of("game_over", "score") == [0]


def test_settings_that_cannot_be_written_do_not_make_the_game_unsaved(table):
    (table.folder / ".settings.toml.new").mkdir()
    said = table(f"{TWO_TURNS}; louder; next, miss; goodnight").said
    assert said.count("can't write to my settings") == 1 and "The game is saved" in said and "can't save" not in said


def test_saving_a_setting_keeps_the_files_mode(table):
    (settings := table.folder / "settings.toml").touch(0o600)
    table("louder")
    assert "volume" in settings.read_text() and stat.S_IMODE(settings.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    "command",
    [
        "print deck --deck ours.txt --out ours.txt",
        "print deck --deck ours.txt --out link.pdf",
        "print guide --out ours.txt",
        "print blueprints --out notes.wav",
        "demo --out notes.wav",
        "play --audio in.wav --record notes.wav",
    ],
)
def test_no_output_replaces_an_input_or_a_file_of_another_kind(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    for name in ("ours.txt", "notes.wav"):
        Path(name).write_text("red\nblue\nsun\nsea\n")
    Path("link.pdf").symlink_to("ours.txt")
    done = tablehost(*command.split())
    assert done.returncode == 1 and "Name another file" in done.stderr
    assert Path("ours.txt").read_text() == Path("notes.wav").read_text() == "red\nblue\nsun\nsea\n"


@pytest.mark.parametrize(
    ("command", "after", "reply"),
    [("play --text", "play mind merge", "Mind Merge"), ("judge --batch -", '{"words": ["a", "a"]}', "verdict")],
)
def test_an_endless_line_is_refused_and_the_next_is_read(command, after, reply):
    done = tablehost(*command.split(), typed=f"{'ab ' * 300_000}\n{after}\n")
    assert done.stderr.count("too long") == 1 and reply in done.stdout.splitlines()[-1] + done.stdout
