"""Typed play: a line is one utterance, `cat / dog` is words said at once, and `:wait 30` lets time pass."""

import logging
import math
import queue
import re
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from host.drivers.control import SocketError, serving
from host.drivers.lines import as_input
from host.drivers.transcript import Entry, Transcript
from host.messages import Answered, Dialled, Input, Listen, Quiet, Ruling, Started, TimerFired, Trouble
from host.referee.limits import too_long
from host.session import Session

ANSWER_SECONDS = 5.0  # of waiting after "three" that count as silence
LONGEST_WAIT = 1e7
log = logging.getLogger(__name__)


class TypedTable:
    """The driver. The host's speech takes no time here."""

    def __init__(self, session: Session, transcript: Transcript) -> None:
        self.now = 0.0
        self._session = session
        self._transcript = transcript
        self.turn = threading.RLock()  # the keyboard and the socket take turns
        self._closed = False
        self._silence_at = math.inf

    def feed(self, given: Input) -> None:
        for step in (given, Quiet()):
            for output in self._session.feed(step, self.now):
                self._transcript.write(output, self.now)
                if isinstance(output, Listen):
                    self._silence_at = self.now + ANSWER_SECONDS if output.waits_for == "answer" else math.inf

    def type(self, line: str) -> None:
        text = line.strip().lstrip("\ufeff")
        if problem := too_long(text):
            log.warning("Ignored %.20r...: %s", text, problem)
            self.feed(Trouble("too_long"))
        elif text.startswith(":"):
            self._instruct(text)
        elif text:
            self.feed(as_input(text, self._session.state, self.now))

    def wait(self, seconds: float, *, silence_counts: bool = True) -> None:
        until = self.now + seconds
        while True:
            due, name = self._session.next_timer() or (math.inf, "")
            silence = self._silence_at if silence_counts else math.inf
            if min(due, silence) > until:
                break
            self.now = max(self.now, min(due, silence))
            if silence <= due:
                self._silence_at = math.inf
                self.feed(Answered(Ruling("unsure", doubt="silence")))
            else:
                self.feed(TimerFired(name))
        self.now = until

    def _instruct(self, text: str) -> None:
        found = re.fullmatch(r":\s*wait\s+(\d+(?:\.\d*)?|\.\d+)\s*s?", text, re.IGNORECASE)
        if found and float(found[1]) <= LONGEST_WAIT:
            self.wait(float(found[1]))
        else:
            log.warning("Ignored %.40r: write :wait and a number of seconds, such as :wait 30", text)

    def told(self, given: str | Dialled) -> list[Entry]:
        reply: list[Entry] = []
        with self.turn:
            if self._closed:
                raise SocketError("The host has stopped.")
            self._transcript.followers.append(reply.append)
            try:
                self.type(given) if isinstance(given, str) else self.feed(given)
            finally:
                self._transcript.followers.remove(reply.append)
        return reply

    def close(self) -> None:
        with self.turn:
            self._closed = True
            self._session.close(self.now)


def play_typed(
    session: Session,
    transcript: Transcript,
    lines: Iterable[str],
    *,
    real_time: bool = False,
    state: Path | None = None,
) -> None:
    """Play until the lines end. With `real_time`, for a person at a terminal, the clock also runs by itself.

    With `state`, a folder whose lock the caller holds, other programs can reach the host through a socket there.
    """
    table = TypedTable(session, transcript)
    with ExitStack() as stack:
        with table.turn:
            if state:
                stack.enter_context(serving(state, transcript, table.told, session.settings.volume))
            stack.callback(table.close)
            table.feed(Started())
        for line in _as_they_come(lines, table) if real_time else lines:
            with table.turn:
                table.type(line)


def _as_they_come(lines: Iterable[str], table: TypedTable) -> Iterator[str]:
    typed: queue.SimpleQueue[str | None] = queue.SimpleQueue()

    def read() -> None:
        try:
            for line in lines:
                typed.put(line)
        finally:
            typed.put(None)

    threading.Thread(target=read, daemon=True).start()
    last = time.monotonic()
    while True:
        try:
            line = typed.get(timeout=0.1)
        except queue.Empty:
            line = ""
        passed, last = time.monotonic() - last, time.monotonic()
        with table.turn:
            table.wait(passed, silence_counts=False)  # typing two words takes longer than saying them
        if line is None:
            return
        yield line
