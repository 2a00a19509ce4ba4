"""`tablehost play` through real PortAudio, in real time. Nothing here asserts a speed: the benchmarks measure those."""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.command import events_of, tablehost
from tests.support.processes import network_sockets
from tests.support.speakers import WOMAN, say
from tests.support.virtual_card import wait_until

pytestmark = pytest.mark.xdist_group("real_time")

# Notes, in every Python process, any use of the network, however brief.
NETWORK_ALARM = """
import os, socket, sys

def alarm(event, arguments):
    if event.startswith("socket.get") or (event == "socket.__new__" and arguments[1] not in (socket.AF_UNIX, -1)):
        os.write(os.open(os.environ["NETWORK_LOG"], os.O_WRONLY | os.O_CREAT), event.encode())

sys.addaudithook(alarm)
"""


def test_connecteam_with_a_loud_echo_keeps_nothing_and_uses_no_network(
    new_card, live, in_children, tmp_path, monkeypatch
):
    in_children(NETWORK_ALARM)
    card = new_card(echo=True)
    card.plug_in()
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    for name in ("HOME", "TMPDIR", "XDG_STATE_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(elsewhere))
    monkeypatch.setenv("NETWORK_LOG", str(elsewhere / "network"))
    family = live(card)
    family.table.wait_for_log("Listening on")
    family.start("play Connect Team with two players")
    family.table.sound(say("My password is marmalade.", WOMAN))
    family.play_piles([("pet and fur", ("cat", "cat"))])
    assert family.latest("game_over")["score"] >= 1, family.story()
    assert network_sockets(family.table.process.pid) == []
    family.table.process.terminate()
    assert family.table.process.wait(30) == 0

    assert [path for path in elsewhere.rglob("*") if path.is_file()] == []
    kept = b"".join(path.read_bytes() for path in (tmp_path / "state").rglob("*") if path.is_file())
    assert 0 < len(kept.decode()) < 30_000, "text, and less than a second of sound would take"
    assert "marmalade" not in f"{kept}{family.table.events}{family.table.log}".lower()


def test_team3_as_a_service_whose_device_comes_late_and_is_unplugged(new_card, live, tmp_path, monkeypatch):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0tablehost-live-{os.getpid()}")
        systemd.settimeout(120)
        monkeypatch.setenv("NOTIFY_SOCKET", f"@tablehost-live-{os.getpid()}")
        card = new_card(lost_after=10.0)
        family = live(card, microphone="table", speaker="cone", voice="pyttsx3")
        assert systemd.recv(999) == b"READY=1"
        assert b"WATCHDOG=1" in [systemd.recv(999) for _ in range(3)]
    family.table.wait_for_log("Waiting for sound")
    card.plug_in()
    family.table.wait_for_log("Listening on")
    family.start("play Team Three with three players and one star")
    family.start_round()

    card.unplug()
    family.table.wait(60, lambda: family.awaited == "paused")
    assert family.awaited == "paused", "the clock stops while the host is deaf"
    card.plug_in()
    family.table.wait(60, lambda: family.awaited == "building")
    family.insist("finished", lambda: family.all("round_over"))
    family.play_round("we give up", building=0)
    assert [event["success"] for event in family.all("round_over")] == [True, False], family.story()


def test_a_bug_report_replays_and_sigterm_ends_the_host_though_the_card_is_frozen(
    new_card, live, tmp_path, monkeypatch
):
    card = new_card()
    card.plug_in()
    state = tmp_path / "state"
    tablehost("play", "--text", "--state", state, typed="play mind merge\n")
    family = live(card, "--bug-report", tmp_path / "report", voice="pyttsx3")
    family.table.wait_for_log("Listening on")
    family.hear_out(0, 60)
    family.insist("resume", lambda: family.awaited == "ready")
    family.start_round()
    card.freeze()
    family.table.process.send_signal(signal.SIGTERM)
    assert family.table.process.wait(30) == 0

    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    replayed = events_of(subprocess.run([tmp_path / "report" / "replay", "--json"], capture_output=True, text=True))
    assert "Three, two, one, build!" in [one["text"] for one in replayed if one["event"] == "say"]
    resumed = events_of(tablehost("play", "--text", "--json", "--state", state, typed="resume\nready\nfinished\n"))
    assert [event["result"] for event in resumed if event["event"] == "game_over"] == ["won"]


def test_a_host_that_cannot_start_says_so_aloud(new_card, tmp_path, monkeypatch):
    card = new_card()
    card.plug_in()
    speaker = card.record()
    monkeypatch.setenv("TABLEHOST_MODELS", str(tmp_path))
    done = tablehost("play", "--state", tmp_path)
    assert (done.returncode, len(done.stderr.splitlines())) == (os.EX_CONFIG, 1)
    assert "tablehost setup" in done.stderr
    wait_until(lambda: sum(end - start for start, end in speaker.sounds()) > 2, "it said too little")
