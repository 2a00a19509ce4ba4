"""Finds the stretches of a short clip in which somebody says something."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from audio.samples import RATE, Samples

STEP = RATE // 100
BELOW_PEAK_DB, ABOVE_FLOOR_DB = 17, 6
FLOOR = 15  # the percentile of a clip's levels that is taken for its background
GAP = 22  # steps; shorter ones are inside a word, or between two people's tries at the same beat
BEFORE, AFTER = 13, 14  # steps; a soft "f" or "s" is below the threshold
RISE_DB, BELOW_LAST_WORD_DB = 7, 14  # of a new word, out of the last one's ring
SOFT_START = 20  # steps; the most of a word that comes before such a rise


@dataclass(frozen=True)
class Burst:
    start: int  # samples
    end: int
    decibels: float  # against the clip's loudest moment


def find_bursts(clip: Samples) -> list[Burst]:
    """`clip` is [frames, channels]."""
    level = _levels(clip)
    if not (steps := len(level)):
        return []
    threshold = min(max(-BELOW_PEAK_DB, np.percentile(level, FLOOR) + ABOVE_FLOOR_DB), -3)
    loud = np.flatnonzero(level > threshold)
    runs = np.split(loud, np.flatnonzero(np.diff(loud) > GAP) + 1)
    return [
        Burst(max(int(run[0]) - BEFORE, 0) * STEP, min(int(run[-1]) + AFTER, steps) * STEP, float(level[run].max()))
        for run in runs
        if len(run) >= 7
    ]


def prominence(clip: Samples) -> float:
    """By how many decibels the loudest moment stands above the background."""
    level = _levels(clip)
    return -float(np.percentile(level, FLOOR)) if len(level) else 0.0


def next_onset(clip: Samples, earliest: int) -> int | None:
    """The sample at which a new word begins, in a clip that opens with another. That one may still be ringing."""
    level, first = _levels(clip), earliest // STEP
    later = level[first:]
    if not len(later):
        return None
    risen = (later > np.minimum.accumulate(later) + RISE_DB) & (later > level[: first + 1].max() - BELOW_LAST_WORD_DB)
    if not risen.any():
        return None
    rise = int(risen.argmax())
    return (first + max(int(later[:rise].argmin()), rise - SOFT_START)) * STEP


def _levels(clip: Samples) -> NDArray[np.floating]:
    """For each step, in decibels against the loudest. A clip that is silent or very short has none."""
    steps = len(clip) // STEP
    if steps < 10 or not clip.size:
        return np.zeros(0)
    frames = clip[: steps * STEP].reshape(steps, STEP, -1)
    # Vowels are between 100 Hz and 3 kHz; hum is below, and the clatter of dishes mostly above.
    spectrum = np.fft.rfft(frames * np.hanning(STEP)[:, None], axis=1)[:, 2:31]
    power = np.convolve(np.square(np.abs(spectrum)).sum(axis=(1, 2)), np.ones(5) / 5, "same")
    return np.asarray(10 * np.log10(power / power.max() + 1e-12)) if power.max() >= 1e-9 else np.zeros(0)
