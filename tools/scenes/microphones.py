"""What cheap hardware does to a sound: thin capsules, clipping, a speakerphone's noise suppression and gain control."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import fft, ndimage, signal

from audio.files import read_sound
from audio.samples import RATE, Samples

CAPSULE_RING = 512


def measured_capsules(corpora: Path) -> list[Samples]:
    return [read_sound(path)[:CAPSULE_RING, 0] for path in sorted((corpora / "micirp").rglob("*.wav"))]


def spoilt(heard: Samples, capsules: Sequence[Samples], rng: np.random.Generator) -> Samples:
    """`heard` is [microphones, samples]. About half of all sounds pass unharmed."""
    length = heard.shape[1]
    if capsules and rng.random() < 0.15:
        heard = signal.fftconvolve(heard, capsules[int(rng.integers(len(capsules)))][None])[:, :length]
    if rng.random() < 0.1:
        hertz = fft.rfftfreq(length, 1 / RATE)
        band = 1 / (1 + (hertz / rng.uniform(3400, 7000)) ** 12) / (1 + (rng.uniform(80, 300) / (hertz + 1)) ** 4)
        heard = fft.irfft(fft.rfft(heard) * band, length)
    if len(heard) == 1 and rng.random() < 0.12:
        heard = _noise_suppressed(heard, rng)
    if rng.random() < 0.1:
        heard = _gain_controlled(heard, rng)
    if rng.random() < 0.05:
        ceiling = np.abs(heard).max() * rng.uniform(0.35, 0.8)
        heard = np.clip(heard, -ceiling, ceiling)
    return heard


def _noise_suppressed(heard: Samples, rng: np.random.Generator) -> Samples:
    """Spectral subtraction, which eats soft consonants and leaves a warble."""
    spectrum = signal.stft(heard, nperseg=320)[2]
    power = ndimage.uniform_filter1d(np.abs(spectrum) ** 2, 3, axis=2) + 1e-12
    noise = np.percentile(power, 20, axis=2, keepdims=True) * rng.uniform(1.5, 5)
    cleaned: Samples = signal.istft(spectrum * np.maximum(1 - noise / power, rng.uniform(0.05, 0.3)), nperseg=320)[1]
    return cleaned[:, : heard.shape[1]]


def _gain_controlled(heard: Samples, rng: np.random.Generator) -> Samples:
    """The gain follows the level late, so a word's start is loud and its echo is pulled up."""
    memory = np.exp(-1 / (rng.uniform(0.03, 0.3) * RATE))
    power = signal.lfilter([1 - memory], [1, -memory], np.square(heard).mean(axis=0))
    controlled: Samples = heard * (power / power.max() + 0.03) ** -rng.uniform(0.15, 0.4)
    return controlled
