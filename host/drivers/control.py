"""The socket in the state folder, through which other programs follow a running host and speak to it.

A caller sends one line of JSON, `{"watch": "new" | "game" | "standing"}`, `{"tell": TEXT}` or `{"volume": N}`. It
gets `{"status": "open"}`, then events, and last `{"status": "done"}` or `{"error": WHY}`.
"""

import json
import logging
import os
import queue
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from host.drivers.transcript import Entry, Transcript
from host.messages import Dialled
from host.storage.settings import RANGES

NAME = "host.sock"
MOST_BEHIND = 5000  # events that a watcher may leave unread
LONGEST_REQUEST = 20_000  # bytes
PATIENCE = 30.0  # seconds for a request to come
PARTING = 1.0  # seconds that callers get, in all, to take their last lines when the host stops
_PASSING = ("say", "sound", "listen", "volume")  # not worth catching up on
_STANDING = ("volume", "standing", "clock")  # the latest of each is all that a display needs
RETRY = 0.5  # seconds between two looks for a host
_DONE = {"status": "done"}
log = logging.getLogger(__name__)

Tell = Callable[[str | Dialled], list[Entry]]  # called on the caller's own thread


class SocketError(Exception):
    """No host can be reached, or it refuses."""


class NoHostError(SocketError):
    """None is running."""


@contextmanager
def address_of(state: Path) -> Iterator[str]:
    """By way of the open folder, since a socket's path may have only 107 bytes."""
    folder = os.open(state, os.O_PATH | os.O_DIRECTORY)
    try:
        yield f"/proc/self/fd/{folder}/{NAME}"
    finally:
        os.close(folder)


def ask(state: Path, request: Mapping[str, str], on_open: Callable[[], None] = lambda: None) -> Iterator[Entry]:
    """The events with which the host in `state` answers."""
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            with address_of(state) as address:
                connection.connect(address)
        except PermissionError:
            raise SocketError(f"The host in {state} is another user's. Run this as that user.") from None
        except OSError:
            raise NoHostError(
                f"No host is running with {state}. Start one with: tablehost play (and give both the same --state)"
            ) from None
        with suppress(ConnectionError, json.JSONDecodeError), connection.makefile("rb") as lines:
            connection.sendall(_line(request))
            for entry in map(json.loads, lines):
                if "event" in entry:
                    yield entry
                elif "error" in entry:
                    raise SocketError(entry["error"])
                elif entry == _DONE:
                    return
                else:
                    on_open()
    raise NoHostError(f"The host in {state} has gone away.")


def following(
    state: Path, first: str, later: str, note: Callable[[bool], None], closed: threading.Event | None = None
) -> Iterator[Entry]:
    """The events of one host after another. `later` is what to catch up on after a wait; `note` hears if one is up."""
    closed, was_up = closed or threading.Event(), None

    def tell(is_up: bool) -> None:
        nonlocal was_up
        if is_up != was_up:
            note(was_up := is_up)

    while not closed.is_set():
        with suppress(NoHostError):
            yield from ask(state, {"watch": first if was_up is None else later}, lambda: tell(True))
        tell(False)
        closed.wait(RETRY)


@contextmanager
def serving(state: Path, transcript: Transcript, tell: Tell, volume: int) -> Iterator[None]:
    """For the holder of the folder's lock, so a socket that is already there is a dead host's."""
    path = state.absolute() / NAME
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            if path.is_socket():
                path.unlink()
            with address_of(state) as address:
                listener.bind(address)
            path.chmod(0o600)  # nobody can connect before `listen`
            listener.listen()
        except OSError as error:
            log.warning("%s cannot be made (%s), so `watch` and `tell` will not work.", path, error.strerror)
            server = None
        else:
            server = _Server(listener, tell)
            server.publish({"t": 0.0, "event": "volume", "level": volume})
            transcript.followers.append(server.publish)
        try:
            yield
        finally:
            if server:
                transcript.followers.remove(server.publish)
                server.close()
                with suppress(OSError):
                    path.unlink()


class _Server:
    """Each caller has a thread, so the host's own only ever adds to a queue."""

    def __init__(self, listener: socket.socket, tell: Tell) -> None:
        self._listener, self._tell = listener, tell
        self._lock = threading.Lock()
        self._watchers: set[queue.SimpleQueue[Entry]] = set()
        self._callers: list[threading.Thread] = []
        self._game: deque[Entry] = deque(maxlen=MOST_BEHIND // 2)
        self._latest: dict[object, tuple[Entry, float]] = {}
        self._closed = False
        threading.Thread(target=self._accept, daemon=True).start()

    def publish(self, entry: Entry) -> None:
        if entry["event"] == "heard":  # what people say stays in the room
            return
        with self._lock:
            if entry["event"] == "game_start":
                self._game.clear()
            if entry["event"] not in _PASSING:
                self._game.append(entry)
            if entry["event"] in ("round_over", "game_start", "game_over"):
                self._latest.pop("clock", None)
            if entry["event"] in _STANDING:
                self._latest[entry["event"]] = entry, time.monotonic()
            for unread in list(self._watchers):
                if unread.qsize() < MOST_BEHIND:
                    unread.put(entry)
                else:
                    unread.put({"error": f"This watcher fell {MOST_BEHIND} events behind, so the host let it go."})
                    self._watchers.remove(unread)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._listener.shutdown(socket.SHUT_RDWR)
            for unread in self._watchers:
                unread.put(_DONE)
        end = time.monotonic() + PARTING
        for caller in self._callers:
            caller.join(max(end - time.monotonic(), 0))

    def _accept(self) -> None:
        while not self._closed:
            try:
                connection, _ = self._listener.accept()
            except OSError:  # closed, or out of descriptors for now
                time.sleep(0.1)
                continue
            caller = threading.Thread(target=self._serve, args=(connection,), daemon=True)
            caller.start()
            self._callers = [caller, *filter(threading.Thread.is_alive, self._callers)]

    def _serve(self, connection: socket.socket) -> None:
        with connection, suppress(OSError):
            try:
                match _request(connection):
                    case {"watch": "new" | "game" | "standing" as wanted}:
                        self._stream(connection, wanted)
                    case {"volume": level}:
                        self._reply(connection, _dialled(level))
                    case {"tell": str(text)}:
                        self._reply(connection, text)
                    case _:
                        raise SocketError('Send one short line of JSON: {"watch": "new"} or {"tell": "..."}')
            except SocketError as error:
                connection.sendall(_line({"error": str(error)}))

    def _reply(self, connection: socket.socket, given: str | Dialled) -> None:
        connection.sendall(b"".join(map(_line, [{"status": "open"}, *self._tell(given), _DONE])))

    def _so_far(self, wanted: str) -> Iterator[Entry]:
        yield from self._game if wanted == "game" else ()
        for entry, at in self._latest.values() if wanted == "standing" else ():
            match entry:
                case {"running": True, "left": int(left)}:
                    yield {**entry, "left": max(round(left - time.monotonic() + at), 0)}
                case _:
                    yield entry

    def _stream(self, connection: socket.socket, wanted: str) -> None:
        unread: queue.SimpleQueue[Entry] = queue.SimpleQueue()
        with self._lock:
            first = [{"status": "open"}, *self._so_far(wanted)]
            self._watchers.add(unread)
            if self._closed:
                unread.put(_DONE)
        try:
            connection.sendall(b"".join(map(_line, first)))
            while True:
                try:
                    entry = unread.get(timeout=PATIENCE)
                except queue.Empty:
                    connection.send(b"")  # fails if the watcher has gone
                    continue
                connection.sendall(_line(entry))
                if "event" not in entry:
                    return
        finally:
            with self._lock:
                self._watchers.discard(unread)


def _dialled(level: object) -> Dialled:
    least, most = RANGES["volume"]
    if str(level) not in map(str, range(int(least), int(most) + 1)):
        raise SocketError(f"The volume is a whole number from {least} to {most}.")
    return Dialled(int(str(level)))


def _request(connection: socket.socket) -> object:
    connection.settimeout(PATIENCE)
    with connection.makefile("rb") as lines:
        line = lines.readline(LONGEST_REQUEST)
    connection.settimeout(None)
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _line(entry: Mapping[str, object]) -> bytes:
    return json.dumps(entry).encode() + b"\n"
