"""The soft sound that tells a table that a slow reply is on its way."""

import math
from collections.abc import Callable

from audio.samples import RATE, Samples
from audio.speaking import sounds
from host.drivers.speaker import Outlet

PATIENCE = 1.2  # seconds from a player's last word, after which silence begins to feel like deafness
AGAIN, LONGEST = 4.0, 30.0


class WaitingSound:
    """Stands between the speaker and the card, so it knows whether the host has answered."""

    def __init__(self, card: Outlet, clock: Callable[[], float]) -> None:
        self._card, self._clock = card, clock
        self._began = self._ends = self._signalled = -math.inf

    def play(self, samples: Samples) -> None:
        self._began = self._clock()
        self._ends = max(self._ends, self._began + len(samples) / RATE)
        self._card.play(samples)

    def stop(self) -> None:
        self._ends = self._clock()
        self._card.stop()

    def work_goes_on(self, spoken_to: float, gain: float) -> None:
        """The host is still recognising words for it that ended at `spoken_to`, or rendering its reply."""
        now = self._clock()
        has_answered = self._began > spoken_to or now < self._ends
        if not has_answered and PATIENCE <= now - spoken_to < LONGEST and now >= self._signalled + AGAIN:
            self._signalled = now
            self._card.play(sounds.sound("wait") * gain)
