"""Two measurements sort the channels, and neither depends on their order or gain.

A live channel swings between the room's floor and speech, and noise is steady. Microphones on one board are so close
that they hear low notes in step, and whatever the board has processed comes late or louder.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from audio.samples import RATE, Samples

Role = Literal["live", "inverted", "processed", "noise", "silent"]
Numbers = NDArray[np.float64]
Flags = NDArray[np.bool_]

STEP = RATE // 50
SUSTAINED = 3  # steps; a click is shorter
# Decibels of full scale, in the band of speech.
DIGITAL_SILENCE, FAINTEST, LOUDEST_ROOM = -105.0, -85.0, -45.0
# Decibels of one level over another.
STEADY, SPOKEN, MUCH_NOISIER, HOTTER = 6.0, 12.0, 15.0, 4.0
# Correlations of the low notes.
IN_STEP, OPPOSED, COPY = 0.6, -0.5, 0.99999

_TAPER = np.hanning(STEP)[:, None] * np.sqrt(16 / 3) / STEP  # so that a band's squares add up to its power
_SPEECH, _LOW = slice(3, 80), slice(3, 13)  # in steps of 50 Hz


def measure(sound: Samples) -> tuple[Numbers, Numbers]:
    """For each whole step: every channel's level, and how their low notes move together."""
    steps = sound[: len(sound) // STEP * STEP].reshape(-1, STEP, sound.shape[1])
    spectra = np.fft.rfft((steps - steps.mean(axis=1, keepdims=True)) * _TAPER, axis=1)
    low = spectra[:, _LOW]
    levels = 10 * np.log10(np.square(np.abs(spectra[:, _SPEECH])).sum(axis=1) + 1e-14)
    return levels, (low.transpose(0, 2, 1) @ low.conj()).real


@dataclass(frozen=True)
class Survey:
    """What a stretch of sound shows of its channels."""

    levels: Numbers  # [steps, channels]
    together: Numbers  # [channels, channels]: the covariance of the low notes

    @classmethod
    def of(cls, sound: Samples) -> "Survey":
        levels, together = measure(sound)
        loudness = together.trace(axis1=1, axis2=2)
        return cls(levels, together[loudness >= np.percentile(loudness, 80)].sum(axis=0))

    @cached_property
    def floor(self) -> Numbers:
        return np.asarray(np.partition(self.levels, len(self.levels) // 5, axis=0)[len(self.levels) // 5])

    @cached_property
    def swing(self) -> Numbers:
        starts = max(len(self.levels) - SUSTAINED + 1, 1)
        held = [self.levels[late : late + starts] for late in range(min(SUSTAINED, len(self.levels)))]
        return np.asarray(np.min(held, axis=0).max(axis=0) - self.floor)

    @cached_property
    def likeness(self) -> Numbers:
        size = np.sqrt(self.together.diagonal()) + 1e-14
        return np.asarray(self.together / np.outer(size, size))

    @property
    def has_speech(self) -> bool:
        return bool(self.swing.max() > SPOKEN)

    @property
    def silent(self) -> Flags:
        loudest = self.levels.max(axis=0)
        return np.asarray(
            (loudest < DIGITAL_SILENCE) | ((loudest < FAINTEST) & (self.swing < STEADY) & self.has_speech)
        )

    @property
    def noise(self) -> Flags:
        """Channels that would drown the others."""
        steady = self.swing < STEADY
        if not self.has_speech:
            quietest = self.floor[~self.silent].min(initial=0)
            return np.asarray(steady & (self.floor > max(LOUDEST_ROOM, quietest + MUCH_NOISIER)))
        best = self.swing.argmax()
        # A gate makes any other channel look noisy beside it.
        buried = (self.swing < self.swing[best] - MUCH_NOISIER) & (self.floor[best] > DIGITAL_SILENCE)
        return np.asarray((steady | buried) & (self.floor > self.floor[best] + STEADY) & ~self.silent)

    def processed(self, live: Flags) -> Flags:
        """Those that stand apart from an array of three raw microphones or more."""
        alike = np.abs(self.likeness) * np.outer(live, live)
        is_copy = np.tril(alike > COPY, -1).any(axis=1)
        raw = ((alike > IN_STEP) & ~is_copy).sum(axis=1) >= 3
        if not raw.any():
            return np.zeros_like(live)
        loudness = 10 * np.log10(self.together.diagonal() + 1e-14)
        raw = (alike[raw] > IN_STEP).any(axis=0)
        next_loudest = np.sort(loudness[raw])[-2]
        return np.asarray(live & (~raw | ((loudness > next_loudest + HOTTER) & (raw.sum() > 3))))

    def inverted(self, live: Flags) -> Flags:
        """The smaller party, where channels would cancel each other out."""
        opposed = live & (self.likeness[live.argmax()] < OPPOSED)
        return np.asarray(live & ~opposed if 2 * opposed.sum() > live.sum() else opposed)


def roles_in(sound: Samples) -> list[Role]:
    """Of each channel of a recording in which somebody speaks."""
    if len(sound) < SUSTAINED * STEP:
        return ["live"] * int(sound.shape[1])
    survey = Survey.of(sound)
    silent = survey.silent
    noise = survey.noise | ((survey.swing < STEADY) & survey.has_speech)
    processed = survey.processed(~silent & ~noise)
    found: dict[Role, Flags] = {
        "silent": silent,
        "noise": noise,
        "processed": processed,
        "inverted": survey.inverted(~silent & ~noise & ~processed),
    }
    return [next((role for role, flags in found.items() if flags[one]), "live") for one in range(sound.shape[1])]
