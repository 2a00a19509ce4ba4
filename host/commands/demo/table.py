"""A table that exists only as samples, and players who react to what the host does."""

import io
import json
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np

from audio.devices.mixer import Mixer
from audio.samples import BLOCK, RATE, Samples
from audio.speaking.sounds import in_rhythm
from audio.speaking.voices import Voice
from host.drivers.recorded import RecordedHost
from host.drivers.transcript import Transcript
from host.ears import Ears
from host.session import Session

EventLine = dict[str, Any]  # a line of `--json` output

ROOM_NOISE = 0.0005
LONGEST_SPEECH = 180.0  # seconds that the host may go on for


class Room(Protocol):
    events: list[EventLine]
    patience: float  # seconds after which a player takes it that the host has not heard

    def sound(self, samples: Samples) -> None:
        """Make a sound in the room, and return when it has ended."""

    def wait(self, seconds: float, until: Callable[[], object] = bool) -> None: ...


class _Events(io.StringIO):
    """A stream that keeps each flushed line of JSON as a record."""

    def __init__(self, records: list[EventLine]) -> None:
        super().__init__()
        self._records = records

    def flush(self) -> None:
        self._records += map(json.loads, self.getvalue().splitlines())
        self.seek(0)
        self.truncate()


class SimulatedTable:
    """Runs as fast as the machine allows. `on_block` is given what the microphone heard and what the host played."""

    patience = 4.0

    def __init__(
        self, session: Session, ears: Ears, voice: Voice, on_block: Callable[[Samples, Samples], None]
    ) -> None:
        self.events: list[EventLine] = []
        self.room = Mixer()
        self.host = RecordedHost(session, Transcript(_Events(self.events), as_json=True), ears, voice)
        self._on_block = on_block
        self._noise = np.random.default_rng(0)

    def sound(self, samples: Samples) -> None:
        self.room.play(samples)
        self.wait(len(samples) / RATE)

    def wait(self, seconds: float, until: Callable[[], object] = bool) -> None:
        end = self.host.now + seconds
        while self.host.now < end and not until():
            heard = self.room.pull(BLOCK) + self.background()
            self._on_block(heard, self.host.step(heard[:, None]))

    def background(self) -> Samples:
        return ROOM_NOISE * self._noise.standard_normal(BLOCK, np.float32)


class Players:
    def __init__(self, table: Room) -> None:
        self.table = table

    def latest(self, kind: str) -> EventLine:
        return next((event for event in reversed(self.table.events) if event["event"] == kind), {})

    def all(self, kind: str, since: int = 0) -> list[EventLine]:
        return [event for event in self.table.events[since:] if event["event"] == kind]

    @property
    def awaited(self) -> str:
        """What the host waits for."""
        return str(self.latest("listen").get("for", ""))

    def speak(self, *voices: Samples) -> bool:
        """Speak, all at once, and hear the host out. False if it did not react."""
        self.table.wait(0.1 if self.awaited == "answer" else 0.4)
        since = len(self.table.events)
        self.table.sound(at_once(voices))
        return self.hear_out(since, self.table.patience)

    def hear_out(self, since: int, patience: float) -> bool:
        self.table.wait(patience, lambda: self.all("say", since))
        if not self.all("say", since):
            return False
        self.table.wait(LONGEST_SPEECH, lambda: self.latest("listen").get("t", -1) > self.latest("say")["t"])
        return True


def at_once(voices: Sequence[Samples]) -> Samples:
    """People never quite start together."""
    return in_rhythm(voices, 0.04)
