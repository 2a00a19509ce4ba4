"""What live and recorded play share: joining the session to the ears and the voice. It reads no clock."""

import math
from collections.abc import Iterable
from itertools import islice
from typing import Protocol

from audio.memory import give_back_memory
from host.drivers.mute import MuteWatch
from host.drivers.speaker import LastBeat, Notice, Reached, Speaker, Speaking, spoken_pieces
from host.drivers.transcript import Transcript
from host.ears import Finding, Interrupt
from host.messages import Event, Heard, Hush, Input, Listen, Output, Quiet, TimerFired, Trouble
from host.session import Session
from host.storage.settings import Settings

HOLD_SECONDS = 2.0  # how long the host waits, after the wake word, for someone to go on
LONGEST_HOLD = 8.0  # even if the table never stops talking
PIECES_AHEAD = 8  # few enough that the voice's cache still has the first when its turn comes


class SteeredEars(Protocol):
    """The part of `Ears` that the driver steers."""

    settings: Settings

    @property
    def speech_began(self) -> float | None: ...
    def expect(self, listen: Listen, t: float) -> None: ...
    def open_window(self, t: float) -> None: ...
    def host_speaking(self, text: str | None, t: float) -> None: ...


class Driver:
    def __init__(self, session: Session, ears: SteeredEars, speaker: Speaker, transcript: Transcript) -> None:
        self.lag = 0.0  # from playing a sound to hearing it
        self.shows_heard = True
        self._session, self._ears, self._speaker, self._transcript = session, ears, speaker, transcript
        self._owes_quiet = False
        self._owes_window = False
        self._held_at = 0.0
        self._mute = MuteWatch()

    def tell(self, message: Input, now: float) -> list[Output]:
        """Feed the session, and start on what it answers."""
        outputs = self._session.feed(message, now)
        if self._session.settings != self._speaker.settings:
            self._speaker.settings = self._ears.settings = self._session.settings
        for output in outputs:
            if isinstance(output, Hush):
                self._speaker.hush(now)
            elif isinstance(output, Event):
                self._transcript.write(output, now)
            else:
                if isinstance(output, Listen):
                    self._ears.expect(output, now)
                    self._owes_window = output.waits_for == "answer"
                self._speaker.add(output, now)
                self._owes_quiet = True
        self._speak(now)
        return outputs

    def hear(self, findings: Iterable[Finding], now: float) -> None:
        for finding in findings:
            if isinstance(finding, Interrupt):
                self._speaker.hold(now)
                self._held_at = now
                self._speak(now)
                continue
            if isinstance(finding, Heard) and finding.text:
                self._speaker.held = False  # the session hushes what has become pointless
                if self.shows_heard:
                    self._transcript.write(Event("heard", {"text": finding.text}), now)
            self._held_at = now
            self.tell(finding, now)

    def advance(self, now: float) -> None:
        """Do everything that is due."""
        while (timer := self._session.next_timer()) and timer[0] <= now:
            self.tell(TimerFired(timer[1], hearing=self._ears.speech_began is not None), now)
        patience = HOLD_SECONDS if self._ears.speech_began is None else LONGEST_HOLD
        if now >= self._held_at + patience:
            self._speaker.held = False
        self._speak(now)
        if self._owes_quiet and self._speaker.idle:
            self._owes_quiet = False
            self.tell(Quiet(), now)
            give_back_memory()

    def next_time(self, now: float) -> float:
        """When `advance` must next be called, if nothing is heard or rendered before then."""
        if self._owes_quiet and self._speaker.idle:
            return now
        timer = self._session.next_timer()
        release = now + 0.1 if self._speaker.held else math.inf
        return min(timer[0] if timer else math.inf, self._speaker.next_time(now), release)

    def worth_rendering(self) -> list[str]:
        """What waits to be said, then what may be said soon."""
        likely = [piece for text in self._session.upcoming() for piece in spoken_pieces(text)]
        return list(dict.fromkeys([*islice(self._speaker.unspoken(), PIECES_AHEAD), *likely]))

    def note_silence(self, seconds: float, now: float) -> None:
        """The microphone has given nothing at all for so long."""
        if self._mute.is_due(self._session.state, seconds, now):
            self.tell(Trouble("muted"), now)

    def _speak(self, now: float) -> None:
        for notice in self._speaker.advance(now):
            self._note(notice, now)

    def _note(self, notice: Notice, now: float) -> None:
        match notice:
            case Speaking(text=text):
                self._ears.host_speaking(text, now if text else now + self.lag)
            case LastBeat(at=at):
                self._open_window(at)
            case Reached(output=output):
                self._transcript.write(output, now)
                if isinstance(output, Listen):
                    self._open_window(now)

    def _open_window(self, t: float) -> None:
        if self._owes_window:
            self._owes_window = False
            self._ears.open_window(t + self.lag)
