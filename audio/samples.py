"""The one type for sound, its rate, and the levels that everything is played at."""

import numpy as np
import soxr
from numpy.typing import NDArray

RATE = 16_000
Samples = NDArray[np.float32]

BLOCK = RATE // 50  # what the echo canceller takes at a time
CEILING = 0.9  # no sample is played louder, whatever the volume
VOICE_LEVEL = 0.22  # of the loudest tenth of a second


def resample(samples: Samples, rate: float, to_rate: float = RATE) -> Samples:
    return samples if rate == to_rate else np.asarray(soxr.resample(samples, rate, to_rate), np.float32)


def frames(seconds: float) -> int:
    return round(seconds * RATE)


def loudness(samples: Samples) -> float:
    """The root mean square of the loudest tenth of a second."""
    width = frames(0.1)
    energy = np.concatenate([np.zeros(width), np.cumsum(np.square(samples, dtype=np.float64))])
    return float(np.sqrt((energy[width:] - energy[:-width]).max(initial=0) / width))


def levelled(samples: Samples, level: float = VOICE_LEVEL) -> Samples:
    peak = float(np.abs(samples).max(initial=0))
    return samples * np.float32(min(level / loudness(samples), CEILING / peak)) if peak else samples


def trimmed(samples: Samples) -> Samples:
    """Without the silence at either end."""
    sounding = np.flatnonzero(np.abs(samples) > np.abs(samples).max(initial=0) / 60)
    if not len(sounding):
        return samples[:0]
    return samples[max(sounding[0] - frames(0.01), 0) : sounding[-1] + frames(0.03)]
