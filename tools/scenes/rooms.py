"""How each of three seats sounds at the microphones on a table: simulated, drawn by chance, or measured."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import h5py
import numpy as np
import pyroomacoustics
from numpy.typing import NDArray
from scipy import fft

from audio.files import read_sound
from audio.samples import RATE, Samples
from tools.scenes.gather import SCORED_HOUSES

Room = NDArray[np.float32]  # [seat, microphone, sample]

SEATS = 3
RING = int(0.55 * RATE)
DIRECT, EARLY = int(0.004 * RATE), int(0.05 * RATE)
CLARITY = (3.0, 16.0)  # decibels of early over late sound (C50): from a far seat between hard walls to a soft room
HELD_OUT_PLACES = ("Arroyo House", "Guest Rooms", "Tall Coffee Shop", "Miscellaneous Residential")
_TIME = np.arange(RING, dtype=np.float32) / RATE


def simulated(count: int, rng: np.random.Generator, microphones: str = "one") -> Iterator[Room]:
    """Box rooms, for a `one`, `pair`, `square` or `own` set of microphones."""
    for _ in range(count):
        size = rng.uniform([3.2, 3.2, 2.3], [8, 6, 3.2])
        absorption, order = pyroomacoustics.inverse_sabine(rng.uniform(0.2, 0.6), size)
        room = pyroomacoustics.ShoeBox(
            size, fs=RATE, materials=pyroomacoustics.Material(absorption), max_order=min(order, 26)
        )
        table = np.array([*(size[:2] / 2 + rng.uniform(-0.35, 0.35, 2)), rng.uniform(0.7, 0.9)])
        bearings = rng.uniform(0, 2 * np.pi) + np.cumsum(rng.uniform(0.8, 2.2, SEATS))
        outward = np.stack([np.cos(bearings), np.sin(bearings), np.zeros(SEATS)], axis=1)
        mouths = table + outward * rng.uniform(0.5, 1.15, (SEATS, 1)) + [0, 0, rng.uniform(0.2, 0.45)]
        if microphones == "one" and rng.random() < 0.4:  # the host stands on a sideboard, far from the seats
            table = np.array([*(size[:2] * rng.uniform([0.06, 0.1], [0.12, 0.9])), rng.uniform(0.7, 1.4)])
        if microphones in ("pair", "square"):  # the last two are the first two players, sitting a little differently
            mouths = np.concatenate([mouths[:2], mouths[:2] + rng.normal(0, 0.05, (2, 3))])
        for mouth in mouths:
            room.add_source(mouth)
        half = rng.uniform(0.02, 0.035)
        places = {
            "one": table[None],
            "pair": table + np.array([[-half, 0, 0], [half, 0, 0]]),
            "square": table + np.array([[-half, -half, 0], [half, -half, 0], [half, half, 0], [-half, half, 0]]),
            "own": mouths[:2] - outward[:2] * rng.uniform(0.03, 0.15) - [0, 0, rng.uniform(0.1, 0.2)],
        }[microphones]
        room.add_microphone_array(places.T)
        room.compute_rir()
        responses = np.zeros((len(mouths), len(places), RING), np.float32)
        for microphone, heard in enumerate(room.rir):
            for seat, response in enumerate(heard):
                responses[seat, microphone, : len(response)] = response[:RING]
        yield responses / np.linalg.norm(responses, axis=2).max(axis=1)[:, None, None]


def imagined(count: int, rng: np.random.Generator) -> Iterator[Room]:
    """Furnished rooms, whose sound is diffuse and dies away at its own pace in each band, which a box's does not."""
    place = np.log2(np.maximum(fft.rfftfreq(RING, 1 / RATE), 125) / 125) / 1.5
    bands = np.maximum(1 - np.abs(place - np.arange(5)[:, None]), 0)
    for _ in range(count):
        ringing = rng.uniform(0.25, 0.8) * np.exp(rng.normal(0, 0.2, 5) + np.linspace(1, -1, 5) * rng.uniform(0, 0.35))
        clarity, seats = rng.uniform(*CLARITY), []
        for _ in range(SEATS):
            noise = fft.irfft(fft.rfft(rng.standard_normal(RING)) * bands, RING)
            response = (noise * 10 ** (-3 * _TIME / ringing[:, None])).sum(axis=0) * np.minimum(_TIME / 0.008, 1)
            response /= np.linalg.norm(response)
            response[rng.integers(8, 500, 10)] += rng.normal(0, 0.12, 10)
            response[0] = 10 ** (rng.uniform(-14, 5) / 20)
            seats.append(_with_clarity(response, clarity + rng.normal(0, 1.5)))
        yield np.stack(seats)[:, None]


def measured_places(corpora: Path, *, held_out: bool) -> list[list[Samples]]:
    """The responses of each place, one for every channel of every file. The scored houses are never read."""
    places: dict[Path, list[Samples]] = {}
    for path in sorted((corpora / "IR-Library" / "Rooms").rglob("*.wav")):
        usable = "Tail Only" not in path.name and not set(path.parts) & set(SCORED_HOUSES)
        if usable and (path.parent.name in HELD_OUT_PLACES) == held_out:
            places.setdefault(path.parent, []).extend(map(_from_onset, read_sound(path, 120).T))
    for path in () if held_out else (corpora / "RealRoomBRIRs").glob("*Room_A*16k.sofa"):
        with h5py.File(path) as sofa:
            places[path] = [_from_onset(ear) for angle in sofa["Data.IR"][:] for ear in angle]
    return list(places.values())


def measured(count: int, places: Sequence[Sequence[Samples]], rng: np.random.Generator) -> Iterator[Room]:
    """Seats from one place each. Most places are halls, so their ring is shortened to a home's."""
    for _ in range(count):
        place, clarity = places[int(rng.integers(len(places)))], rng.uniform(*CLARITY)
        seats = []
        for index in rng.choice(len(place), SEATS, replace=len(place) < SEATS):
            # Another speed gives other echoes, so that two seats differ even where the place has one response.
            response = np.interp(np.arange(RING) * rng.uniform(0.9, 1), np.arange(RING), place[index])
            response[:DIRECT] *= rng.uniform(0.6, 2)
            seats.append(_with_clarity(response, clarity + rng.normal(0, 1.5)))
        yield np.stack(seats)[:, None]


def _from_onset(response: Samples) -> Samples:
    onset = max(int(np.argmax(np.abs(response) > 0.3 * np.abs(response).max())) - 16, 0)
    return np.pad(response[onset:], (0, RING))[:RING].astype(np.float32)


def _with_clarity(response: NDArray[np.floating], decibels: float) -> Samples:
    """Damped until it is at least that clear."""
    while response[:EARLY] @ response[:EARLY] < 10 ** (decibels / 10) * (response[EARLY:] @ response[EARLY:]):
        response = response * np.exp(-_TIME)
    single: Samples = (response / np.linalg.norm(response)).astype(np.float32)
    return single
