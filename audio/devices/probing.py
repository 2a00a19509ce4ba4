"""Finds out which speakers the microphone can hear, by playing a sweeping sound on each."""

import time
from contextlib import closing
from dataclasses import replace

import numpy as np

from audio.devices.card import Captured, Card, Opened, Request
from audio.devices.choice import Device, candidates
from audio.samples import RATE, VOICE_LEVEL, Samples, frames, levelled

LONGEST_DELAY = 0.8  # seconds, as of a wireless speaker
LATEST_START = 6.0  # seconds, after which a speaker that has played nothing never will
DRIFT = 3  # samples by which two devices' clocks may part during the sound
STANDS_OUT = 12.0  # times the usual likeness; noise alone reaches about five


def _rising() -> Samples:
    t = np.arange(frames(0.6)) / RATE
    wave = np.sin(2 * np.pi * (400 * t + 2200 * t**2)) * np.hanning(len(t)) ** 0.5
    return levelled(wave.astype(np.float32), VOICE_LEVEL / 2)


def sweep() -> Samples:
    """Up, and down again. A voice can pass for either half, but not for both at just this distance."""
    return np.concatenate([_rising(), _rising()[::-1]])


def holds_sweep(heard: Samples) -> bool:
    up, down = (_likeness(heard, half) for half in np.split(sweep(), 2))
    later = np.max([np.roll(down, drift - len(_rising()), axis=0) for drift in range(-DRIFT, DRIFT + 1)], axis=0)
    starts = max(len(heard) - len(sweep()) + 1, 0)  # any later, the edge of the recording would pass for it
    return bool((np.minimum(up, later)[:starts] > STANDS_OUT).any())


def _likeness(heard: Samples, sound: Samples) -> Samples:
    """At each moment and channel, as a multiple of its usual value."""
    size = 2 ** (len(heard) + len(sound)).bit_length()
    spectra = np.fft.rfft(heard, size, axis=0) * np.fft.rfft(sound, size).conj()[:, None]
    hertz = np.fft.rfftfreq(size, 1 / RATE)[:, None]
    # Every frequency counts alike, so that a hum or a voice cannot pass for it.
    likeness = np.abs(np.fft.irfft(spectra / (np.abs(spectra) + 1e-9) * (hertz > 500) * (hertz < 2900), axis=0))
    return np.asarray(likeness / (np.sqrt(np.square(likeness[: len(heard)]).mean(axis=0)) + 1e-6), np.float32)


def heard_speakers(request: Request, devices: list[Device], gain: float) -> dict[str, bool]:
    """By label, for each that opens beside the microphone."""
    found = {}
    for speaker in candidates(devices, "speaker", request.speaker):
        with closing(Card(replace(request, speaker=speaker.name))) as card:
            if isinstance(card.read(), Opened):
                card.play(np.pad(sweep(), (frames(0.3), 0)) * np.float32(gain))
                found[speaker.label] = holds_sweep(_listen(card))
    return found


def _listen(card: Card) -> Samples:
    """Until the sound has been played and has had time to come back."""
    blocks: list[Samples] = []
    played = since = 0
    give_up = time.monotonic() + 30
    while since < frames(LONGEST_DELAY) and time.monotonic() < give_up and isinstance(got := card.read(), Captured):
        if not played and sum(map(len, blocks)) > frames(LATEST_START):
            break
        blocks.append(got.heard)
        played += int(got.played.any())
        since = 0 if got.played.any() or not played else since + len(got.heard)
    return np.concatenate(blocks) if blocks else np.zeros((1, 1), np.float32)
