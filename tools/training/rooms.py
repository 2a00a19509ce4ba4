"""Simulated rooms: how each of three seats sounds at the microphones on a table."""

from collections.abc import Iterator

import numpy as np
import pyroomacoustics
from numpy.typing import NDArray

from tools.training.clips import RATE

SEATS = 3
RING = int(0.45 * RATE)


def rooms(count: int, rng: np.random.Generator, microphones: str = "one") -> Iterator[NDArray[np.float32]]:
    """Impulse responses as [seat, microphone, sample], for a `one`, `pair`, `square` or `own` set of microphones."""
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
