"""Pulls two voices apart with several microphones, knowing nothing of where those are."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from audio.samples import RATE, Samples

Spectra = NDArray[np.complex128]  # [frequencies, frames, channels]
Shares = NDArray[np.float64]  # [voices, frequencies, frames]

SIZE, HOP = 1024, 256
WINDOW = np.sqrt(np.hanning(SIZE + 1)[:-1])
HERTZ = np.fft.rfftfreq(SIZE, 1 / RATE)
TURN = 2 * np.pi * HERTZ[:, None, None] / RATE  # of phase, for a delay of one sample
# Lower, the phase between close microphones is mostly noise; higher, it wraps round.
STEERING_BAND = (HERTZ > 400) & (HERTZ < 2400)
OWN_MICROPHONE_DB, SAME_SOUND = 8.0, 0.7
TINY = 1e-12


def _analyse(clip: Samples) -> Spectra:
    padded = np.pad(clip, ((SIZE, SIZE), (0, 0)))
    frames = np.lib.stride_tricks.sliding_window_view(padded, SIZE, axis=0)[::HOP]
    return np.ascontiguousarray(np.fft.rfft(frames * WINDOW).transpose(2, 0, 1), np.complex128)


def _synthesise(spectrum: NDArray[np.complex128], length: int) -> Samples:
    out = np.zeros(length + 2 * SIZE)
    for number, frame in enumerate(np.fft.irfft(spectrum.T) * WINDOW):
        out[number * HOP : number * HOP + SIZE] += frame
    return (out[SIZE : SIZE + length] * (2 * HOP / SIZE)).astype(np.float32)


def distinct_channels(clip: Samples) -> list[int]:
    """Those that are not dead, nor a copy of another: many devices offer one microphone as two channels."""
    level = np.sqrt(np.square(clip, dtype=np.float64).sum(axis=0)) + TINY
    alike = np.abs(np.einsum("tm,tn->mn", clip / level, clip / level))
    kept: list[int] = []
    for channel in np.flatnonzero(level > max(level.max() / 30, 1e-6)):
        if all(alike[channel, other] < 0.9995 for other in kept):
            kept.append(int(channel))
    return kept


def is_a_microphone_each(clip: Samples) -> bool:
    """Whether each of the two loudest channels has low notes that the other lacks. Gain alone cannot do that."""
    if clip.shape[1] < 2:
        return False
    pair = clip[:, np.argsort(-clip.var(axis=0))[:2]]
    return _likeness_at_any_delay(pair) < SAME_SOUND and _mean_gap(pair) > OWN_MICROPHONE_DB


def _likeness_at_any_delay(pair: Samples) -> float:
    """A board's processed channel is a late copy of its raw one."""
    size = 1 << (2 * len(pair)).bit_length()
    spectra = np.fft.rfft(pair, size, axis=0) * (np.fft.rfftfreq(size, 1 / RATE) > 100)[:, None]
    powers = np.square(np.abs(spectra)).sum(axis=0) * 2 / size
    return float(np.abs(np.fft.irfft(spectra[:, 0] * spectra[:, 1].conj())).max() / (np.sqrt(powers.prod()) + TINY))


def _mean_gap(pair: Samples) -> float:
    """In decibels, between the low notes of two channels that have been made equally loud."""
    power = np.square(np.abs(_analyse(pair)[(HERTZ > 100) & (HERTZ < 1000)])) + TINY
    power /= power.sum(axis=(0, 1))
    return float(np.average(10 * np.log10(power.max(axis=2) / power.min(axis=2)), weights=power.sum(axis=2)))


def nearest_voices(clip: Samples) -> list[Samples]:
    """Each channel without what is louder on another, for players with a microphone each."""
    spectra = _analyse(clip)
    power = np.square(np.abs(spectra)) + TINY
    kept = spectra * np.maximum(power / power.sum(axis=2, keepdims=True), 0.05)
    return [_synthesise(kept[:, :, channel], len(clip)) for channel in range(clip.shape[1])]


def steered_voices(clip: Samples, seats: Sequence[Samples] = ()) -> list[Samples]:
    """Two voices as heard from their directions. `seats` holds a recording of each seat speaking alone, if known."""
    spectra = _analyse(clip)
    # A seat gives only its direction: its echoes change too much whenever the player leans or shifts.
    directions = np.concatenate([_directions(_analyse(seat), 1) for seat in seats]) if len(seats) == 2 else None
    shares = _shares(spectra, _directions(spectra, 2) if directions is None else directions)
    places = np.stack([_place(spectra, share) for share in shares])
    return [_synthesise(voice, len(clip)) for voice in _filter(spectra, places)]


def _place(spectra: Spectra, share: NDArray[np.float64]) -> NDArray[np.complex128]:
    """How the microphones move together for one voice, at each frequency: [frequencies, channels, channels]."""
    weighted = spectra * (share / (np.linalg.norm(spectra, axis=2) + TINY) ** 1.5)[:, :, None]
    covariance = weighted.transpose(0, 2, 1) @ spectra.conj()
    # A word is too short to fill every frequency, so each borrows from its neighbours.
    padded = np.pad(covariance, ((1, 1), (0, 0), (0, 0)), mode="edge")
    smooth = sum(padded[shift : shift + len(covariance)] for shift in range(3))
    trace = np.einsum("fmm->f", smooth).real[:, None, None] + TINY
    return np.asarray(smooth / trace + 1e-4 * np.eye(spectra.shape[2]))


def _directions(spectra: Spectra, count: int) -> NDArray[np.float64]:
    """Where one or two voices come from, as each microphone's delay after the first, in samples."""
    heard = spectra[STEERING_BAND]
    power = np.square(np.abs(heard)).sum(axis=2)
    # Sound that is getting louder has come straight from the mouth, ahead of its echoes.
    rising = np.clip(1 - np.roll(power, 2, axis=1) / (power + TINY), 0, 1)
    weight = (rising**5 * power**0.4 * HERTZ[STEERING_BAND, None]).ravel() + TINY
    turned = np.angle(heard[:, :, 1:] * heard[:, :, :1].conj())
    delays = (turned / TURN[STEERING_BAND]).reshape(len(weight), -1).clip(-4, 4)
    centred = delays - np.average(delays, axis=0, weights=weight)
    side = centred @ np.linalg.eigh((centred.T * weight) @ centred)[1][:, -1] > 0
    member = np.stack([side, ~side]).astype(np.float64) if count == 2 else np.ones((1, len(weight)))
    for _ in range(6):
        centres = (member * weight) @ delays / ((member * weight).sum(axis=1, keepdims=True) + TINY)
        nearness = np.exp(-np.square(delays - centres[:, None]).mean(axis=2) / 0.5) + TINY
        member = nearness * (nearness == nearness.max(axis=0))
    return np.asarray(centres)


def _shares(spectra: Spectra, directions: NDArray[np.float64]) -> Shares:
    """How much of each moment and frequency belongs to each of two directions."""
    cross = spectra[:, :, 1:] * spectra[:, :, :1].conj()
    phase = cross / (np.abs(cross) + TINY)
    fit = np.stack([(phase * np.exp(-1j * TURN * direction)).real.mean(axis=2) for direction in directions])
    sharpness = 4 * np.maximum(1500 / (HERTZ[:, None] + 200), 1) ** 2
    first = 0.5 + 0.5 * np.tanh(sharpness * (fit[0] - fit[1]))
    return np.stack([first, 1 - first])


def _filter(spectra: Spectra, places: NDArray[np.complex128]) -> NDArray[np.complex128]:
    """A Wiener filter that follows each voice's power, in the basis where both places are diagonal."""
    root = np.linalg.cholesky(places.sum(axis=0))
    whiten = np.linalg.inv(root)
    first, basis = np.linalg.eigh(whiten @ places[0] @ whiten.conj().transpose(0, 2, 1))
    gains = np.stack([first, 1 - first]).clip(1e-4, 1)  # [voices, frequencies, channels]
    turned = spectra @ (basis.conj().transpose(0, 2, 1) @ whiten).transpose(0, 2, 1)
    observed = np.square(np.abs(turned)) + TINY
    power = np.stack([observed.mean(axis=2)] * 2, axis=2)  # [frequencies, frames, voices]
    across, back = gains.transpose(1, 0, 2), gains.transpose(1, 2, 0)
    for _ in range(5):
        expected = power @ across
        power = power * ((observed / expected**2) @ back) / ((1 / expected) @ back)
    heard = turned * (root @ basis)[:, :1, :] / (power @ across)
    return np.asarray((power * (heard @ back)).transpose(2, 0, 1))
