"""Makes one recording into many performances: another throat, another pace, now and then a shout."""

import numpy as np
import soxr

from tools.training.casting import Part
from tools.training.clips import RATE, READ_ALOUD, Samples, levelled

GRAIN, SLACK = 480, 120  # samples
_TAPER = np.hanning(GRAIN + 1)[:-1].astype(np.float32)


def perform(part: Part, rng: np.random.Generator) -> Samples:
    speed = float(np.exp(np.clip(rng.normal(0.0, 0.06), -0.2, 0.2)))
    if part.clip.collection != "child" and rng.random() < 0.06:
        speed = rng.uniform(1.15, 1.35)  # a smaller person
    samples: Samples = soxr.resample(part.clip.samples, RATE * speed, RATE, "LQ")
    if part.word and part.clip.collection in READ_ALOUD and rng.random() < 0.8:
        # A word said on its own is slower than the same word in a sentence.
        alone = (0.3 + 0.06 * len(part.word)) * np.exp(rng.normal(0, 0.15))
        if (slower := min(alone * RATE / len(samples), 1.7)) > 1.1:
            samples = slowed(samples, slower)
    if rng.random() < 0.1:
        samples = np.tanh(np.diff(samples, prepend=0) * 0.6 + samples * rng.uniform(0.1, 0.6))
    return levelled(samples)


def slowed(samples: Samples, factor: float) -> Samples:
    """Longer at the same pitch: overlapping grains, each taken from where it best continues the last (WSOLA)."""
    hop, length = GRAIN // 2, int(len(samples) * factor)
    source, out = np.pad(samples, (SLACK + hop, 3 * GRAIN)), np.zeros(length + 2 * GRAIN, np.float32)
    natural = SLACK
    for place in range(0, length + hop, hop):
        earliest = int(place / factor)
        likeness = np.correlate(source[earliest : earliest + 2 * SLACK + GRAIN], source[natural : natural + GRAIN])
        taken = earliest + int(likeness.argmax())
        out[place : place + GRAIN] += source[taken : taken + GRAIN] * _TAPER
        natural = taken + hop
    return out[hop : hop + length]
