"""What a home sounds like apart from words: steady backgrounds, and sudden sounds that could pass for a reply."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soxr
from scipy import fft, signal

from audio.files import read_sound
from audio.samples import RATE, Samples
from tools.scenes.clips import Clip, is_held_out, levelled

BED_SECONDS = 40
# Of that collection, only the pieces whose licences allow any use.
MUSIC = ("Hungarian_Dance*", "Karissa_Hobbs_-_Lets*", "Kevin_MacLeod*", "sorohanro*")


def _bed(path: Path) -> Samples:
    return read_sound(path, 3600)[: BED_SECONDS * RATE, 0]


def _recordings(voices: Path, corpora: Path, *, held_out: bool) -> Iterator[tuple[str, Samples]]:
    music = [
        path for name in MUSIC for path in (corpora / "librosa").glob(f"audio/{name}") if path.suffixes == [".ogg"]
    ]
    sources = {
        "place": [
            path for kind in ("places", "things") for path in corpora.glob(f"moodist/public/sounds/{kind}/*.mp3")
        ],
        "music": music,
        "event": [*(corpora / "esc-10").glob("*/*.ogg")],
    }
    for kind, paths in sources.items():
        for path in sorted(paths):
            if is_held_out(path.name, 6) == held_out:
                yield kind, _bed(path)
    for path in sorted(voices.glob("noise/*.opus")):
        yield "home", read_sound(path, 3600)[:, 0]


def household(voices: Path, corpora: Path, *, held_out: bool) -> Iterator[tuple[str, Samples]]:
    """Recordings by kind: a `place`, `music`, a five-second `event`, or the `home` noises that come with the voices."""
    for kind, samples in _recordings(voices, corpora, held_out=held_out):
        if np.abs(samples).max() > 1e-3:
            yield kind, levelled(samples)


def pets_and_streets(corpora: Path) -> Iterator[Samples]:
    """Training has none of these, so they show what the recogniser makes of a noise that is new to it."""
    for kind in ("animals", "urban", "nature"):
        for path in sorted(corpora.glob(f"moodist/public/sounds/{kind}/*.mp3")):
            yield levelled(_bed(path))


def loud_moment(recording: Samples, rng: np.random.Generator) -> Samples:
    """A word's length of it, around one of its louder instants."""
    middle = max(rng.integers(len(recording), size=40), key=lambda at: np.abs(recording[at : at + 400]).max())
    piece = recording[max(middle - rng.integers(800, 5000), 0) : middle + rng.integers(3000, 10_000)]
    return levelled(piece * signal.windows.tukey(len(piece), 0.25))


def clatter(rng: np.random.Generator) -> Samples:
    """Cutlery, crockery, bricks and knuckles: a few things with their own ringing tones, struck or scraped."""
    time = np.arange(int(0.3 * RATE)) / RATE
    sound = np.zeros(int(rng.uniform(0.45, 0.9) * RATE))
    for _ in range(rng.integers(1, 4)):
        lowest = np.exp(rng.uniform(np.log(120), np.log(3000)))
        tones, fading = rng.uniform(lowest, min(lowest * 6, 7800), (6, 1)), np.exp(rng.uniform(2.3, 5, (6, 1)))
        ring = (np.sin(2 * np.pi * tones * time) * np.exp(-fading * time) * rng.random((6, 1))).sum(axis=0)
        ring += rng.standard_normal(len(time)) * np.exp(-time * rng.uniform(30, 400)) * rng.uniform(0, 2)
        blows = np.zeros(len(sound))
        count = rng.integers(1, 5) if rng.random() < 0.75 else rng.integers(20, 400)
        blows[rng.integers(len(sound) * 2 // 3, size=count)] = rng.normal(0, count**-0.5, count)
        sound += signal.fftconvolve(blows, ring)[: len(sound)]
    return levelled(sound)


def laugh(word: Clip, rng: np.random.Generator) -> Samples:
    """A real person's vowel in breathy pulses, four to six a second, sinking in pitch and strength."""
    vowel, beat = _vowel(word), int(RATE / rng.uniform(4, 6.5))
    pitch, breathiness, pulses = rng.uniform(1, 1.45), rng.uniform(0.08, 0.7), []
    for number in range(rng.integers(2, 7)):
        voiced = soxr.resample(vowel, RATE * pitch * rng.normal(1, 0.03), RATE, "QQ")[
            : int(beat * rng.uniform(0.35, 0.7))
        ]
        pulse = _whispered(vowel, beat + int(rng.integers(300)), rng) * breathiness
        pulse *= signal.windows.tukey(len(pulse), 0.6)
        pulse[beat // 4 :][: len(voiced)] += voiced * signal.windows.tukey(len(voiced), 0.7)
        pulses.append(pulse * rng.uniform(0.6, 1) * 0.88**number)
        pitch *= rng.uniform(0.92, 1.01)
    return levelled(np.concatenate(pulses))


def cough(word: Clip, rng: np.random.Generator) -> Samples:
    """A burst of breath through a real person's throat that ends in a little voice. A slow one is a sigh."""
    vowel, bursts = _vowel(word), []
    for _ in range(rng.integers(1, 4)):
        time = np.arange(int(rng.uniform(0.2, 0.4) * RATE)) / RATE
        breath = _whispered(vowel, len(time), rng) + rng.standard_normal(len(time)) * rng.uniform(0, 0.5)
        burst = breath * np.exp(-time * rng.uniform(5, 20)) * np.minimum(time / rng.choice([0.005, 0.01, 0.1]), 1)
        voiced = vowel[: rng.integers(600, 1500)]
        burst[rng.integers(200, 1500) :][: len(voiced)] += voiced * np.hanning(len(voiced)) * rng.uniform(0, 0.6)
        bursts.append(burst)
    return levelled(np.concatenate(bursts))


def _vowel(word: Clip) -> Samples:
    samples, span = np.pad(word.samples, 1200), 2200
    energy = np.cumsum(np.square(samples))
    start = int(np.argmax(energy[span:] - energy[:-span]))
    return samples[start : start + span]


def _whispered(vowel: Samples, length: int, rng: np.random.Generator) -> Samples:
    """Noise with the vowel's colour and none of its pitch."""
    pieces = np.lib.stride_tricks.sliding_window_view(np.diff(vowel), 64)[::32]
    colour = np.linalg.norm(fft.rfft(pieces * np.hanning(64)), axis=0)
    shape = np.interp(np.linspace(0, 1, length // 2 + 1), np.linspace(0, 1, len(colour)), colour)
    return levelled(fft.irfft(fft.rfft(rng.standard_normal(length)) * shape, length))
