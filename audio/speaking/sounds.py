"""Short sounds, and the even count."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from audio.samples import RATE, VOICE_LEVEL, Samples, frames, levelled, resample

# A struck wooden bar: each partial's multiple of the pitch, its strength, and how many times faster it dies.
PARTIALS = ((1, 1.0, 1), (2, 0.18, 2), (4, 0.1, 4))
BEAT = 0.7  # seconds from one word of a count to the next


@dataclass(frozen=True)
class Tune:
    pitches: tuple[float, ...]  # in hertz, one after the other
    step: float  # seconds between notes
    ring: float  # seconds that each note sounds
    level: float  # as a share of the voice's


TUNES: Mapping[str, Tune] = {
    "blip": Tune((784,), step=0.0, ring=0.1, level=0.35),
    "awake": Tune((523, 784), step=0.12, ring=0.3, level=0.25),
    "wait": Tune((523, 587), step=0.11, ring=0.14, level=0.2),
    "tick": Tune((1047,), step=0.0, ring=0.04, level=0.25),
    "match": Tune((659, 784, 1047), step=0.05, ring=0.18, level=0.6),
    "miss": Tune((440, 392), step=0.08, ring=0.15, level=0.4),  # a shrug, not a buzzer
    "chime": Tune((784, 659, 523), step=0.2, ring=0.6, level=0.6),
    "fanfare": Tune((523, 659, 784, 1047), step=0.13, ring=0.55, level=0.7),
}


@cache
def sound(name: str) -> Samples:
    tune = TUNES[name]
    return levelled(in_rhythm([_note(pitch, tune.ring) for pitch in tune.pitches], tune.step), tune.level * VOICE_LEVEL)


def _note(pitch: float, ring: float) -> Samples:
    t = np.arange(frames(ring)) / RATE
    partials = [
        strength * np.exp(-3 * damping * t / ring) * np.sin(2 * np.pi * multiple * pitch * t)
        for multiple, strength, damping in PARTIALS
    ]
    return np.asarray(np.minimum(t / 0.006, 1) * (1 - t / ring) * np.sum(partials, axis=0), np.float32)


def count(words: Sequence[Samples], beat: float = BEAT) -> Samples:
    """Spoken words, each starting on its beat. One that would run into the next is quickened."""
    room = frames(beat - 0.05)
    return in_rhythm([*(resample(word, max(len(word), room), room) for word in words[:-1]), words[-1]], beat)


def in_rhythm(parts: Sequence[Samples], step: float) -> Samples:
    starts = [frames(step) * number for number in range(len(parts))]
    mixed = np.zeros(max(start + len(part) for start, part in zip(starts, parts, strict=True)), np.float32)
    for start, part in zip(starts, parts, strict=True):
        mixed[start : start + len(part)] += part
    return mixed
