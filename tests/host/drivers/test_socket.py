import io
import json
import socket
import stat
import subprocess
from contextlib import ExitStack

import pytest

from host.drivers import control
from host.drivers.control import NAME, SocketError, ask, serving
from host.drivers.transcript import Transcript
from host.messages import Event, Say
from tests.support.command import COMMAND, events_of, tablehost

START = "play connect team with four players"


@pytest.fixture
def start():
    """Starts the command in the background."""
    with ExitStack() as stack:

        def run(*arguments):
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            process = stack.enter_context(subprocess.Popen([*COMMAND, *map(str, arguments)], text=True, **pipes))
            stack.callback(process.kill)
            return process

        yield run


@pytest.fixture
def transcript(tmp_path):
    transcript = Transcript(io.StringIO(), as_json=True)
    with serving(tmp_path, transcript, lambda text: [{"event": "say", "text": text}], volume=7):
        yield transcript


def watcher(state, wanted="new"):
    """A connection that the host has taken on, and its lines."""
    connection = socket.socket(socket.AF_UNIX)
    with control.address_of(state) as address:
        connection.connect(address)
    connection.sendall(json.dumps({"watch": wanted}).encode() + b"\n")
    with connection:
        lines = connection.makefile()
    assert json.loads(lines.readline()) == {"status": "open"}
    return lines


def test_a_typed_host_is_told_and_watched_however_deep_its_folder(start, tmp_path):
    state = tmp_path / ("deep" * 40)
    host = start("play", "--text", "--json", "--state", state)
    assert [json.loads(host.stdout.readline())["event"] for _ in range(2)] == ["say", "listen"]
    assert stat.S_IMODE((state / NAME).stat().st_mode) == 0o600
    watch = start("watch", "--state", state)
    assert "Watching" in watch.stderr.readline()

    list(ask(state, {"tell": f"{START}, we have five piles"}))
    told = tablehost("tell", "--state", state, "computer,", "pet and fur")
    assert (told.returncode, "Pet, fur" in told.stdout, "{" in told.stdout) == (0, True, False)
    reply = events_of(tablehost("tell", "--json", "--state", state, "cat / cats"))
    assert [event["verdict"] for event in reply if event["event"] == "verdict"] == ["match"]

    host.stdin.write("sky and sea\ncloud / wave\n")
    host.stdin.close()
    assert watch.stdout.read() == host.stdout.read() != ""
    assert (host.wait(), watch.wait(), (state / NAME).exists()) == (0, 0, False)


def test_a_killed_host_is_reported_and_its_socket_is_no_hindrance(start, tmp_path):
    for _ in range(2):
        host = start("play", "--text", "--json", "--state", tmp_path)
        host.stdout.readline()
        with pytest.raises(SocketError, match="gone away"):
            list(ask(tmp_path, {"watch": "new"}, host.kill))
        host.wait()
    done = tablehost("tell", "--state", tmp_path, "score")
    assert (done.returncode, done.stdout) == (1, "") and "No host is running" in done.stderr


def test_what_people_say_is_never_sent(transcript, tmp_path):
    transcript.write(Event("heard", {"text": "swordfish"}), 0)
    with watcher(tmp_path, "game") as lines:
        transcript.write(Event("heard", {"text": "swordfish"}), 1)
        transcript.write(Say("Hello."), 2)
        assert json.loads(lines.readline()) == {"t": 2, "event": "say", "text": "Hello."}


def test_a_late_watcher_catches_up_on_this_game_only(transcript, tmp_path):
    for t, output in enumerate([Event("game_over"), Event("game_start"), Say("Hello."), Event("verdict")]):
        transcript.write(output, t)
    with watcher(tmp_path, "game") as lines:
        transcript.write(Say("Next."), 4)
        assert [json.loads(lines.readline())["t"] for _ in range(3)] == [1, 3, 4]


def test_a_stuck_or_dead_watcher_holds_nobody_up(transcript, tmp_path, monkeypatch):
    monkeypatch.setattr(control, "MOST_BEHIND", 20)
    watcher(tmp_path).close()
    with watcher(tmp_path) as stuck, watcher(tmp_path) as keen:
        for t in range(500):
            transcript.write(Say("word " * 1000), t)
            assert json.loads(keen.readline())["t"] == t
        *events, last = map(json.loads, stuck)
    assert [event["t"] for event in events] == list(range(len(events))) and "behind" in last["error"]


@pytest.mark.parametrize("request_", [{}, {"tell": 7}, {"watch": "all"}, {"tell": "a" * 30_000}])
def test_a_bad_request_is_refused_and_the_next_is_served(transcript, tmp_path, request_):
    with pytest.raises(SocketError, match="one short line"):
        list(ask(tmp_path, request_))
    assert list(ask(tmp_path, {"tell": "two\nlines"})) == [{"event": "say", "text": "two\nlines"}]


def test_a_file_in_the_sockets_place_is_kept_and_the_game_goes_on(tmp_path):
    (tmp_path / NAME).write_text("mine")
    done = tablehost("play", "--text", "--state", tmp_path, typed=START)
    assert (done.returncode, (tmp_path / NAME).read_text()) == (0, "mine") and "will not work" in done.stderr
