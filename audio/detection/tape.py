"""The last few seconds of sound, in memory of a fixed size."""

import numpy as np

from audio.samples import RATE, Samples


class Tape:
    def __init__(self, seconds: float) -> None:
        self._size = round(seconds * RATE)
        self._ring = np.zeros((self._size, 1), np.float32)
        self._written = 0
        self.now = 0.0

    @property
    def channels(self) -> int:
        return int(self._ring.shape[1])

    def add(self, block: Samples, t: float) -> None:
        """Append [frames, channels] that end at `t`. Another number of channels starts a fresh tape."""
        if block.shape[1] != self.channels:
            self._ring, self._written = np.zeros((self._size, block.shape[1]), np.float32), 0
        self._ring[np.arange(self._written, self._written + len(block)) % self._size] = block
        self._written += len(block)
        self.now = t

    def between(self, began: float, ended: float) -> Samples:
        """A copy of what the tape still has of that time, as [frames, channels]."""
        first = max(self._written - round((self.now - began) * RATE), self._written - self._size, 0)
        last = min(self._written - round((self.now - ended) * RATE), self._written)
        return self._ring[np.arange(first, last) % self._size]

    def mono(self, began: float, ended: float) -> Samples:
        """That time in one channel. What the tape lacks at its start is silence, so that positions stay true."""
        mixed = self.between(began, ended).mean(axis=1)
        missing = round((min(ended, self.now) - began) * RATE) - len(mixed)
        return np.asarray(np.pad(mixed, (max(missing, 0), 0)), np.float32)
