"""Clean recordings of one voice, and how they are kept between the steps of training."""

import pickle
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

RATE = 16_000
Samples = NDArray[np.float32]


@dataclass(frozen=True)
class Clip:
    text: str
    speaker: str
    collection: str  # clips that share a recording set-up or a synthesiser
    stored: NDArray[np.float16]

    @property
    def samples(self) -> Samples:
        return self.stored.astype(np.float32)

    @property
    def held_out(self) -> bool:
        """Kept to calibrate on: one speaker in six or, where the speakers are few, one word in sixteen."""
        if self.collection.rstrip("~") in ("sc", "pv", "ls"):
            return is_held_out_speaker(self.speaker)
        return is_held_out_word(self.text)


def is_held_out_speaker(speaker: str) -> bool:
    return zlib.crc32(speaker.rstrip("~").encode()) % 6 == 0


def is_held_out_word(word: str) -> bool:
    return zlib.crc32(word.encode()) % 16 == 0


def peak_level(samples: Samples) -> float:
    """The root mean square of the loudest tenth of a second."""
    energy = np.cumsum(np.square(samples, dtype=np.float64))
    span = min(RATE // 10, len(samples) - 1)
    return float(np.sqrt((energy[span:] - energy[:-span]).max() / span)) + 1e-9


def make_clip(text: str, speaker: str, collection: str, samples: Samples) -> Clip:
    """Levels a recording and trims the quiet around it."""
    power = np.square(samples[: len(samples) // 160 * 160]).reshape(-1, 160).mean(axis=1)
    loud = np.flatnonzero(power >= power.max() * 10**-3.2)
    spoken = samples[max(loud[0] - 2, 0) * 160 : (loud[-1] + 4) * 160]
    return Clip(text, speaker, collection, (spoken / peak_level(spoken)).astype(np.float16))


def kept(path: Path, make: Callable[[], Iterable[object]]) -> list:
    """The list stored at `path`, which is made first if an earlier run has not left it there."""
    if not path.exists():
        print(f"making {path.name}", flush=True)
        partial = path.with_suffix(".partial")
        partial.write_bytes(pickle.dumps(list(make())))
        partial.replace(path)
    return pickle.loads(path.read_bytes())
