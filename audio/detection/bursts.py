"""Finds the stretches of a short clip in which somebody says something."""

from dataclasses import dataclass

import numpy as np

from audio.samples import RATE, Samples

STEP = RATE // 100
BELOW_PEAK_DB, ABOVE_FLOOR_DB = 17, 6
GAP = 22  # steps; shorter ones are inside a word, or between two people's tries at the same beat
BEFORE, AFTER = 13, 14  # steps; a soft "f" or "s" is below the threshold


@dataclass(frozen=True)
class Burst:
    start: int  # samples
    end: int
    decibels: float  # against the clip's loudest moment


def find_bursts(clip: Samples) -> list[Burst]:
    """`clip` is [frames, channels]."""
    steps = len(clip) // STEP
    if steps < 10 or not clip.size:
        return []
    frames = clip[: steps * STEP].reshape(steps, STEP, -1)
    # Vowels are between 100 Hz and 3 kHz; hum is below, and the clatter of dishes mostly above.
    spectrum = np.fft.rfft(frames * np.hanning(STEP)[:, None], axis=1)[:, 2:31]
    power = np.convolve(np.square(np.abs(spectrum)).sum(axis=(1, 2)), np.ones(5) / 5, "same")
    if power.max() < 1e-9:
        return []
    level = 10 * np.log10(power / power.max() + 1e-12)
    threshold = min(max(-BELOW_PEAK_DB, np.percentile(level, 15) + ABOVE_FLOOR_DB), -3)
    loud = np.flatnonzero(level > threshold)
    runs = np.split(loud, np.flatnonzero(np.diff(loud) > GAP) + 1)
    return [
        Burst(max(int(run[0]) - BEFORE, 0) * STEP, min(int(run[-1]) + AFTER, steps) * STEP, float(level[run].max()))
        for run in runs
        if len(run) >= 7
    ]
