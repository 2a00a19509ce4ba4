"""Typed play: a line is one utterance, `cat / dog` is words said at once, and `:wait 30` lets time pass."""

import logging
import math
import queue
import re
import threading
import time
from collections.abc import Iterable, Iterator

from grammars.data import load
from host.drivers.transcript import Transcript
from host.messages import Answered, Heard, Input, Listen, Quiet, RefereeQuestion, Ruling, Started, TimerFired, Trouble
from host.referee._limits import too_long
from host.referee.typed import rule_on_words
from host.session import Session
from host.storage.settings import DEFAULT_WAKE_WORD

ANSWER_SECONDS = 5.0  # of waiting after "three" that count as silence
LONGEST_WAIT = 1e7
log = logging.getLogger(__name__)


class TypedTable:
    """The driver. The host's speech takes no time here."""

    def __init__(self, session: Session, transcript: Transcript) -> None:
        self.now = 0.0
        self._session = session
        self._transcript = transcript
        self._listen = Listen("command", "idle")
        self._silence_at = math.inf

    def feed(self, given: Input) -> None:
        for step in (given, Quiet()):
            for output in self._session.feed(step, self.now):
                self._transcript.write(output, self.now)
                if isinstance(output, Listen):
                    self._listen = output
                    self._silence_at = self.now + ANSWER_SECONDS if output.waits_for == "answer" else math.inf

    def type(self, line: str) -> None:
        text = line.strip().lstrip("\ufeff")
        if problem := too_long(text):
            log.warning("Ignored %.20r...: %s", text, problem)
            self.feed(Trouble("too_long"))
        elif text.startswith(":"):
            self._instruct(text)
        elif "/" in text:
            words = self._without_wake_word(text) if "," in text.split("/")[0] else text
            self.feed(Answered(rule_on_words(words.split("/"), self._listen.question or RefereeQuestion())))
        elif text:
            self.feed(Heard(self._without_wake_word(text), self.now))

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

    def _without_wake_word(self, text: str) -> str:
        """In "computer and office", it is a card."""
        words = "|".join(map(re.escape, (self._session.settings.wake_word, DEFAULT_WAKE_WORD)))
        if self._listen.waits_for in ("answer", "word") and re.fullmatch(rf"(?i)({words})\W*", text):
            return text
        greetings, joiner = "|".join(load("addressing")["typed_greetings"]), load("addressing")["joiner"]
        return re.sub(rf"(?i)^(({greetings})\W+)?({words})\b(?!\s+{joiner}\b)\W*", "", text)


def play_typed(session: Session, transcript: Transcript, lines: Iterable[str], *, real_time: bool = False) -> None:
    """Play until the lines end. With `real_time`, for a person at a terminal, the clock also runs by itself."""
    table = TypedTable(session, transcript)
    try:
        table.feed(Started())
        for line in _as_they_come(lines, table) if real_time else lines:
            table.type(line)
    finally:
        session.close(table.now)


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
        table.wait(passed, silence_counts=False)  # typing two words takes longer than saying them
        if line is None:
            return
        yield line
