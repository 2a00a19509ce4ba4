"""The slow work of live play, on threads of their own so that the clock and the voice never wait for it."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial

from audio.cleaning.microphones import Microphones
from audio.devices.card import Captured, Card, Lost, Opened
from audio.samples import Samples
from audio.speaking.voices import Voice
from host.ears import Ears, Finding
from host.messages import Listen
from host.storage.settings import Settings

SLOW_BLOCK = 0.3  # seconds; only a recognition takes so long
log = logging.getLogger(__name__)

# What the threads post to the main loop. A function is called there with the time; None only wakes it.
News = Finding | Opened | Lost | Exception | Callable[[float], None] | None
Post = Callable[[News], None]


class _Worker(threading.Thread):
    def __init__(self, post: Post) -> None:
        super().__init__(daemon=True)
        self.stopping = False
        self._post = post

    def run(self) -> None:
        try:
            while not self.stopping:
                self._work()
        except Exception as error:
            self._post(error)

    def _work(self) -> None:
        raise NotImplementedError


class EarsThread(_Worker):
    """Runs the ears on what the card captures, and stands in for them towards the driver.

    After a recognition the sound is behind the clock, so each order waits until the sound has reached its time.
    """

    def __init__(
        self, card: Card, ears: Ears, epoch: float, post: Post, keep: Callable[[Samples, float], None] | None
    ) -> None:
        super().__init__(post)
        self.speech_began: float | None = None
        self.last_active = time.monotonic()
        self._card, self._ears, self._epoch, self._keep = card, ears, epoch, keep
        self.microphones = Microphones(1)
        self._orders: deque[tuple[float, Callable[[], None]]] = deque()
        self._overflows = 0
        self._busy_since = math.inf
        self.replying_to = -math.inf  # when the words ended that were last passed on

    @property
    def settings(self) -> Settings:
        return self._ears.settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        self._orders.append((0.0, partial(setattr, self._ears, "settings", settings)))

    def expect(self, listen: Listen, t: float) -> None:
        self._orders.append((t, partial(self._ears.expect, listen, t)))

    def open_window(self, t: float) -> None:
        self._orders.append((t, partial(self._ears.open_window, t)))

    def attend(self, t: float) -> None:
        self._orders.append((t, partial(self._ears.attend, t)))

    def host_speaking(self, text: str | None, t: float) -> None:
        self._orders.append((t, partial(self._ears.host_speaking, text, t)))

    @property
    def weighing(self) -> float | None:
        """When the words for the host ended that it is slow to recognise. Any thread may ask."""
        is_slow = time.monotonic() - self._busy_since > SLOW_BLOCK
        return self._ears.spoke_until if is_slow and self._ears.owes_reply else None

    def _work(self) -> None:
        report = self._card.read()
        self.last_active = time.monotonic()
        if isinstance(report, Captured):
            self._hear(report)
            return
        if isinstance(report, Opened):
            self.microphones = Microphones(report.channels, by_seat=bool(self.settings.seat_channels))
            self._overflows = 0
        self.speech_began = None
        self._post(report)

    def _hear(self, captured: Captured) -> None:
        t = captured.ended - self._epoch
        while self._orders and self._orders[0][0] <= t:
            self._orders.popleft()[1]()
        if captured.overflows > self._overflows:
            self._overflows = captured.overflows
            log.warning("The microphone dropped some sound. To check this machine, run: tablehost doctor")
        cleaned = self.microphones.process(captured.heard, captured.played)
        if self._keep:
            self._keep(cleaned, t)
        self._busy_since = time.monotonic()
        findings = self._ears.feed(cleaned, t)
        self._busy_since = math.inf
        for finding in findings:
            self.replying_to = self._ears.spoke_until
            self._post(finding)
        self.speech_began = self._ears.speech_began


class VoiceThread(_Worker):
    """Renders the texts that are wanted, in order, into the voice's cache."""

    def __init__(self, voice: Voice, post: Post) -> None:
        super().__init__(post)
        self._voice = voice
        self._wanted: deque[tuple[str, float]] = deque()
        self._changed = threading.Condition()

    def want(self, texts: Sequence[str], pace: float) -> None:
        """Replace the list."""
        with self._changed:
            self._wanted = deque((text, pace) for text in texts if self._voice.cached(text, pace) is None)
            self._changed.notify()

    def _work(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._wanted)
            text, pace = self._wanted.popleft()
        self._voice.render(text, pace)
        self._post(None)
