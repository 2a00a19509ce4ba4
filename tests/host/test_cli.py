import json
import signal
import subprocess
import sys

import pytest

from host.cli import explain
from tests.support.command import COMMAND, events_of, tablehost

SOUND_LIBRARIES = {
    "sounddevice",
    "soundfile",
    "soxr",
    "onnxruntime",
    "onnx",
    "vosk",
    "pyttsx3",
    "piper",
    "audio",
}
TURN = "play connect team without cards with four players\nnext pile\nzebra / zebras\n"


def test_help_lists_every_command_and_the_version_is_given():
    listed = {line.split()[0] for line in tablehost("--help").stdout.splitlines() if line.startswith("    ")}
    assert listed >= {"setup", "play", "judge", "hear", "doctor", "demo", "print", "records", "service"}
    assert tablehost("--version").stdout.startswith("tablehost 0.")


def test_typed_play_loads_no_sound_library(tmp_path):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "play", "--text", "--json", "--state", tmp_path]
    done = subprocess.run(command, input=TURN, capture_output=True, text=True)
    assert [one["verdict"] for one in events_of(done) if one["event"] == "verdict"] == ["match"]
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "engine" in loaded
    assert loaded & SOUND_LIBRARIES == set()


def test_the_model_of_meanings_leaves_no_telemetry_behind(tmp_path, monkeypatch):
    for name in ("ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(home := tmp_path / "home"))
    home.mkdir()
    done = tablehost("play", "--text", "--state", tmp_path / "state", typed="could you speak up a little\n")
    assert "eight" in done.stdout and list(home.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "status", "mend"),
    [
        (["plya"], 2, "tablehost --help"),
        (["play", "--text", "--audio", "a.wav"], 2, "not allowed with"),
        (["play", "--record", "out.wav"], 2, "--record needs --audio"),
        (["play", "--audio", "a.wav", "--record", "./a.wav"], 2, "would overwrite"),
        (["play", "--text", "--settings", "typo.toml"], 2, "no settings file typo.toml"),
        (["judge"], 2, "--words or --batch"),
        (["play", "--text", "--state", "a.wav"], 1, "Give --state a folder"),
        (["play", "--text", "--settings", "loud.toml"], 1, "loud.toml, line 1: volume must be"),
        (["play", "--audio", "a.wav"], 1, "a.wav: not a readable sound file"),
        (["hear", "--for", "yes_no", "a.wav"], 1, "Run: tablehost setup"),
        (["print", "guide", "--out", "nowhere/guide.pdf"], 1, "nowhere"),
        (["service", "show", "--user", "root"], 1, "--user"),
    ],
)
def test_a_mistake_gets_one_line_with_the_mend(tmp_path, monkeypatch, arguments, status, mend):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TABLEHOST_MODELS", "no models")
    (tmp_path / "a.wav").write_text("not sound")
    (tmp_path / "loud.toml").write_text("volume = 11")
    done = tablehost(*arguments)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (status, "", 1)
    assert mend in done.stderr


def test_an_unexpected_fault_is_one_line_too():
    assert explain(KeyError("a\nb")).count("\n") == 0
    assert "TABLEHOST_DEBUG=1" in explain(ValueError("two\nlines"))


@pytest.mark.parametrize(("ending", "status"), [(signal.SIGTERM, 0), (signal.SIGINT, 0), (signal.SIGKILL, -9)])
def test_a_second_copy_is_refused_until_the_first_has_ended_however_it_ends(tmp_path, ending, status):
    play = ["play", "--text", "--json", "--state", str(tmp_path)]
    with subprocess.Popen([*COMMAND, *play], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as first:
        first.stdin.write(TURN)
        first.stdin.flush()
        score = next(event["score"] for event in map(json.loads, first.stdout) if event["event"] == "verdict")
        for second in (tablehost(*play), tablehost("records", "erase", "--yes", "--state", tmp_path)):
            assert (second.returncode, "already running" in second.stderr) == (1, True)
        first.send_signal(ending)
        assert first.wait(30) == status
    resumed = events_of(tablehost(*play, typed="resume\nnext pile\nzebra / anchor\n"))
    assert [one["score"] for one in resumed if one["event"] == "verdict"] == [score]


def test_bytes_that_are_not_text_do_not_end_a_typed_game(tmp_path):
    command = [*COMMAND, "play", "--text", "--json", "--state", tmp_path]
    done = subprocess.run(command, input=b"\xff\xfe\x00\n" + TURN.encode(), capture_output=True)
    assert "verdict" in [one["event"] for one in events_of(done)]


def test_a_reader_that_leaves_causes_no_traceback(tmp_path):
    command = [*COMMAND, "play", "--text", "--state", tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as host:
        host.stdout.close()
        host.stdin.write(TURN.encode())
        host.stdin.close()
        assert (host.stderr.read(), host.wait(60)) == (b"", 141)
