"""Short sounds, the even count, and the levels that everything is played at."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from audio.files import RATE, Samples, resample

CEILING = 0.9  # no sample is played louder, whatever the volume
VOICE_LEVEL = 0.22  # of the loudest tenth of a second
BEAT = 0.7  # seconds from one word of a count to the next


@dataclass(frozen=True)
class Tune:
    pitches: tuple[float, ...]  # in hertz, one after the other
    step: float  # seconds between notes
    ring: float  # seconds that each note sounds
    level: float  # as a share of the voice's


TUNES: Mapping[str, Tune] = {
    "blip": Tune((880,), step=0.0, ring=0.09, level=0.35),
    "tick": Tune((1320,), step=0.0, ring=0.04, level=0.25),
    "match": Tune((659, 988), step=0.09, ring=0.26, level=0.6),
    "miss": Tune((392, 330), step=0.12, ring=0.22, level=0.5),
    "chime": Tune((784, 659, 523), step=0.2, ring=0.6, level=0.6),
    "fanfare": Tune((523, 659, 784, 1047), step=0.13, ring=0.55, level=0.7),
}


@cache
def sound(name: str) -> Samples:
    tune = TUNES[name]
    t = np.arange(frames(tune.ring)) / RATE
    envelope = np.minimum(t / 0.004, 1) * np.exp(-3 * t / tune.ring) * (1 - t / tune.ring)
    notes = [envelope * (np.sin(2 * np.pi * pitch * t) + 0.2 * np.sin(4 * np.pi * pitch * t)) for pitch in tune.pitches]
    return levelled(in_rhythm(notes, tune.step), tune.level * VOICE_LEVEL)


def count(words: Sequence[Samples]) -> Samples:
    """Spoken words, each starting on its beat. One that would run into the next is quickened."""
    room = frames(BEAT - 0.05)
    return in_rhythm([*(resample(word, max(len(word), room), room) for word in words[:-1]), words[-1]], BEAT)


def in_rhythm(parts: Sequence[Samples], step: float) -> Samples:
    starts = [frames(step) * number for number in range(len(parts))]
    mixed = np.zeros(max(start + len(part) for start, part in zip(starts, parts, strict=True)), np.float32)
    for start, part in zip(starts, parts, strict=True):
        mixed[start : start + len(part)] += part
    return mixed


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
