"""Makes one recording into many performances: another throat, another pace, now and then a shout."""

import warnings
from collections.abc import Iterator, Sequence

import numpy as np
import parselmouth
import soxr

from audio.samples import RATE, Samples
from tools.scenes.casting import Part
from tools.scenes.clips import READ_ALOUD, Clip, levelled, make_clip

GRAIN, SLACK = 480, 120  # samples
LOWEST_PITCH, HIGHEST_PITCH = 70, 450
DEEPEST_FALL = 0.7  # of the usual pitch
_TAPER = np.hanning(GRAIN + 1)[:-1].astype(np.float32)


def throat(collection: str, rng: np.random.Generator, small: float = 0.06) -> float:
    """A speed at which to play a voice. `small` is the chance that it makes an adult sound like a child."""
    if collection != "child" and rng.random() < small:
        return rng.uniform(1.15, 1.35)
    return float(np.exp(np.clip(rng.normal(0.0, 0.06), -0.2, 0.2)))


def at_speed(samples: Samples, speed: float) -> Samples:
    return np.asarray(soxr.resample(samples, RATE * speed, RATE, "LQ"))


def perform(part: Part, rng: np.random.Generator, speed: float | None = None) -> Samples:
    samples = at_speed(part.clip.samples, speed or throat(part.clip.collection, rng))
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


def revoiced(samples: Samples, rng: np.random.Generator) -> Samples:
    """The same words as a man, a woman or a child might say them."""
    parselmouth.praat.run(f"random_initializeWithSeedUnsafelyButPredictably({rng.integers(2**31)})")
    pitch = float(np.exp(rng.uniform(np.log(85), np.log(330))))
    size = float(np.clip((pitch / 160) ** 0.18 * rng.normal(1, 0.06), 0.8, 1.3))
    sound = parselmouth.Sound(np.pad(samples, 800).astype(np.float64), RATE)
    liveliness, length = rng.uniform(0.4, 1.6), rng.uniform(0.8, 1.2)
    tune = sound.to_pitch(0.8 / LOWEST_PITCH, LOWEST_PITCH, HIGHEST_PITCH)
    voiced = tune.selected_array["frequency"][tune.selected_array["frequency"] > 0]
    if not len(voiced):
        return samples
    liveliness = min(liveliness, liveliest(voiced))
    with warnings.catch_warnings(action="ignore", category=parselmouth.PraatWarning):
        changed = parselmouth.praat.call([sound, tune], "Change gender", size, pitch, liveliness, length)
    return np.asarray(changed.values[0, 600:-600], np.float32)


def liveliest(pitches: Samples) -> float:
    """How far a tune may be stretched. Praat can hang for ever if its lowest note is taken down to no pitch at all."""
    return DEEPEST_FALL / max(1 - float(pitches.min() / np.median(pitches)), 0.1)


def revoiced_clips(clips: Sequence[Clip], rng: np.random.Generator) -> Iterator[Clip]:
    for clip in clips:
        yield make_clip(clip.text, f"{clip.speaker}~", f"{clip.collection}~", revoiced(clip.samples, rng))
