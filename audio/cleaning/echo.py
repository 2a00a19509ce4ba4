"""Takes the host's own voice out of what the microphones hear.

The sound passes through unchanged while the host is silent, and until an echo is found at all: a speakerphone removes
its own, and a recording has none. Then a linear model of the path from the speaker to each microphone is subtracted,
which leaves the players' voices and directions untouched. While no player speaks, what the model misses is replaced by
the room's noise. WebRTC's canceller only helps to tell when one does, because it chops up whoever talks over the host.
"""

import math
from collections import deque

import numpy as np
import pywebrtc_audio
from numpy.typing import NDArray

from audio.samples import BLOCK, RATE, Samples

SPAN = 28  # blocks of delay and reverberation that the model covers
_BINS = BLOCK + 1
_TINY = 1e-10


class EchoCanceller:
    def __init__(self, channels: int) -> None:
        self._finder = _EchoFinder()
        self._path = _EchoPath(channels)
        self._leak = _Leak()
        self._gate = _Gate()
        self._silent_blocks = SPAN + 1

    def process(self, heard: Samples, played: Samples) -> Samples:
        """One block of [BLOCK, channels] from the microphones, and the block sent to the speaker meanwhile."""
        self._silent_blocks = 0 if played.any() else self._silent_blocks + 1
        if self._silent_blocks > SPAN + 1 or not self._finder.has_found(heard, played):
            self._gate.rest(heard)
            return heard
        left = self._path.subtract(heard, played, self._leak.share)
        if self._path.is_wrong():
            self._path.start_again()
            self._leak.forget()
        self._leak.note(_power(left), _power(played))
        return self._gate.apply(left, heard, played, self._leak.loudest)


class _EchoFinder:
    """Looks at the whitened correlation between what is played and what is heard.

    A speaker near the microphone makes a sharp peak in it. One across the room makes none, but the same pattern recurs.
    """

    HEARD_BLOCKS = 16
    EVERY = 3  # blocks
    SHARPNESS = 8.0  # standard deviations; chance gives about 5
    LIKENESS = 0.06  # a correlation; chance gives about 0.03
    _TAPER = np.minimum(8 * np.hanning(HEARD_BLOCKS * BLOCK), 1).astype(np.float32)

    def __init__(self) -> None:
        self._heard = deque(np.zeros((self.HEARD_BLOCKS, BLOCK), np.float32), self.HEARD_BLOCKS)
        self._played = deque(np.zeros((self.HEARD_BLOCKS + SPAN, BLOCK), np.float32), self.HEARD_BLOCKS + SPAN)
        apart = math.ceil(self.HEARD_BLOCKS / self.EVERY)  # patterns so far apart share no sound
        self._patterns = deque(np.zeros((apart, SPAN * BLOCK)), apart)
        self._blocks = 0
        self._found = False

    def has_found(self, heard: Samples, played: Samples) -> bool:
        if not self._found:
            self._heard.append(heard.mean(axis=1))
            self._played.append(played)
            self._blocks += 1
            if self._blocks % self.EVERY == 0:
                pattern = self._by_delay()
                recurs = (pattern * self._patterns[0]).sum() > self.LIKENESS
                self._found = recurs or _sharpness(pattern) > self.SHARPNESS
                self._patterns.append(pattern)
        return self._found

    def _by_delay(self) -> NDArray[np.float64]:
        """Its squares add up to one."""
        heard = np.fft.rfft(np.concatenate(self._heard) * self._TAPER, 2**14)
        cross = np.fft.rfft(np.concatenate(self._played), 2**14) * heard.conj()
        pattern = np.fft.irfft(cross / (np.abs(cross) + _TINY))[: SPAN * BLOCK]
        return np.asarray(pattern / np.sqrt(np.square(pattern).sum() + _TINY), np.float64)


def _sharpness(by_delay: NDArray[np.float64]) -> float:
    peak = int(np.abs(by_delay).argmax())
    around = by_delay[max(peak - BLOCK // 2, 0) : peak + BLOCK // 2]  # two syllables that meet make a broad hump
    return float(abs(by_delay[peak]) / (np.sqrt(np.mean(around**2)) + _TINY))


class _EchoPath:
    """A Kalman filter in the frequency domain, with SPAN partitions for each channel."""

    DRIFT = 0.004  # the share of the path's power that is expected to change in a block
    FIRST_DOUBT = 0.3  # the variance of a coefficient before anything has been heard

    def __init__(self, channels: int) -> None:
        self._last_played = np.zeros(BLOCK, np.float32)
        self._played = np.zeros((SPAN, _BINS), np.complex64)  # newest first
        self._filter = np.zeros((channels, SPAN, _BINS), np.complex64)
        self._doubt = np.full((SPAN, _BINS), self.FIRST_DOUBT, np.float32)  # shared: the channels hear one room
        self._other_sound = np.zeros(_BINS, np.float32)
        self._heard_level = self._left_level = 0.0
        self._turn = 0

    def subtract(self, heard: Samples, played: Samples, leak: float) -> Samples:
        self._played[1:] = self._played[:-1]
        self._played[0] = np.fft.rfft(np.concatenate([self._last_played, played]))
        self._last_played = played
        echo = np.fft.irfft((self._filter * self._played).sum(axis=1))[:, BLOCK:].T
        left: Samples = (heard - echo).astype(np.float32)
        self._learn(np.fft.rfft(np.concatenate([np.zeros_like(left), left]).T), leak)
        self._heard_level += 0.04 * (_power(heard) - self._heard_level)
        self._left_level += 0.04 * (_power(left) - self._left_level)
        return left

    def is_wrong(self) -> bool:
        """Subtracting makes the sound louder only where the path has changed."""
        return self._left_level > 1.3 * self._heard_level

    def start_again(self) -> None:
        self._doubt = np.maximum(self._doubt, (np.abs(self._filter) ** 2).max(axis=(0, 1)) / 4)
        self._filter *= 0.3
        self._left_level = self._heard_level

    def _learn(self, error: NDArray[np.complexfloating], leak: float) -> None:
        played_power = np.abs(self._played) ** 2
        self._other_sound += 0.5 * ((np.abs(error) ** 2).mean(axis=0) - self._other_sound)
        step = self._doubt / ((self._doubt * played_power).sum(axis=0) + self._other_sound + _TINY)
        self._filter += step * self._played.conj() * error[:, None]
        # A partition must stay one block long. Trimming a quarter of them each time is enough.
        self._turn = (self._turn + 1) % 4
        taps = np.fft.irfft(self._filter[:, self._turn :: 4])[..., :BLOCK]
        self._filter[:, self._turn :: 4] = np.fft.rfft(taps, 2 * BLOCK)
        strength = (np.abs(self._filter) ** 2).mean(axis=0)
        self._doubt *= 1 - self.DRIFT - 0.5 * step * played_power
        self._doubt += self.DRIFT * (strength + strength.mean(axis=1, keepdims=True) + 0.05 * min(leak, 1))
        # The model cannot be further out than what it lets through. Doubting more would fit it to the players.
        np.minimum(self._doubt, 3 * leak, out=self._doubt)


class _Leak:
    """How much of the speaker gets past the model: the lowest recent ratio of peaks, as then no player talked."""

    WINDOW = 40  # blocks

    def __init__(self) -> None:
        self._left: deque[float] = deque(maxlen=self.WINDOW)
        self._played: deque[float] = deque([0.0] * self.WINDOW, self.WINDOW)
        self._shares: deque[float] = deque(maxlen=150)
        self.share = math.inf

    @property
    def loudest(self) -> float:
        """The most power that may now be the host's. Infinite until that is known."""
        return self.share * max(list(self._played)[-SPAN:])

    def note(self, left: float, played: float) -> None:
        self._left.append(left)
        self._played.append(played)
        earlier = max(list(self._played)[: self.WINDOW // 2])  # its echo has had time to arrive
        if earlier > max(self._played) / 20 > _TINY:
            self._shares.append(max(self._left) / earlier)
            self.share = min(self._shares)

    def forget(self) -> None:
        self._shares.clear()
        self.share = math.inf


class _Gate:
    """Open while a player is heard: when the sound is too loud to be echo, or WebRTC lets a fair share through."""

    ABOVE_LEAK = 8.0
    ABOVE_ROOM = 6.0
    SHARE = 0.2
    HOLD = 15  # blocks that it stays open
    SETTLING = 125  # blocks in which WebRTC still leaks

    def __init__(self) -> None:
        self._detector = pywebrtc_audio.EchoCanceller(RATE, 1, 60)
        self._recent: deque[Samples] = deque(maxlen=100)
        self._powers: deque[float] = deque(maxlen=100)
        self._chance = np.random.default_rng(0)
        self._blocks = 0
        self._passed_before = False
        self._open_for = 0
        self._gain = 1.0

    def rest(self, heard: Samples) -> None:
        self._recent.append(heard)
        self._powers.append(_power(heard))
        self._gain, self._open_for = 1.0, 0

    def apply(self, left: Samples, heard: Samples, played: Samples, leak: float) -> Samples:
        self._recent.append(left)
        self._powers.append(power := _power(left))
        room = min(self._powers)
        self._blocks += 1
        passes = self._passes(heard, played, room) and self._blocks > self.SETTLING and leak < math.inf
        self._open_for = self.HOLD if passes or power > self.ABOVE_LEAK * leak else self._open_for - 1
        before, self._gain = self._gain, float(self._open_for > 0)
        if before == self._gain == 1:
            return left
        ramp = np.interp(np.arange(BLOCK), (0, BLOCK // 8), (before, self._gain)).astype(np.float32)[:, None]
        return left * ramp + self._noise_like(self._recent[self._powers.index(room)]) * (1 - ramp)

    def _noise_like(self, block: Samples) -> Samples:
        """Turning the residue down would not do: a recogniser makes out words at the level of the noise."""
        turned = np.fft.rfft(block, axis=0) * np.exp(2j * np.pi * self._chance.random((BLOCK // 2 + 1, 1)))
        return np.fft.irfft(turned, axis=0).astype(np.float32)

    def _passes(self, heard: Samples, played: Samples, room: float) -> bool:
        """Whether WebRTC has let sound through in this block and the last. Its own leaks are shorter."""
        passed = _power(self._detector.process(np.clip(heard.mean(axis=1), -1, 1), played))
        before = self._passed_before
        self._passed_before = passed > max(self.SHARE * max(list(self._powers)[-2:]), self.ABOVE_ROOM * room)
        return before and self._passed_before


def _power(samples: Samples) -> float:
    """Mean power with the lowest notes discounted, so that hum and rumble do not hide speech."""
    emphasised = (samples[1:] - 0.9 * samples[:-1]).ravel()
    return float(emphasised @ emphasised) / len(emphasised) + _TINY
