"""What the speaker is playing now."""

import threading

import numpy as np

from audio.samples import CEILING, Samples, frames

_FADE = np.linspace(1, 0, frames(0.02), dtype=np.float32)


class Mixer:
    """Sounds start at once and add up. `pull` may be called from a sound card's thread."""

    def __init__(self) -> None:
        self._playing: list[Samples] = []
        self._lock = threading.Lock()

    def play(self, samples: Samples) -> None:
        with self._lock:
            self._playing.append(samples)

    def stop(self) -> None:
        """Fade everything out, quickly but without a click."""
        with self._lock:
            self._playing = [rest[: len(_FADE)] * _FADE[: len(rest)] for rest in self._playing]

    def clear(self) -> None:
        with self._lock:
            self._playing = []

    def pull(self, length: int) -> Samples:
        mixed = np.zeros(length, np.float32)
        with self._lock:
            for rest in self._playing:
                mixed[: len(rest)] += rest[:length]
            self._playing = [rest[length:] for rest in self._playing if len(rest) > length]
        return np.clip(mixed, -CEILING, CEILING, out=mixed)
