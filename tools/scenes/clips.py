"""Clean recordings of one voice, and how they are kept between the steps of training."""

import pickle
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from audio.samples import RATE, Samples, loudness

Item = TypeVar("Item")

FEW_SPEAKERS = ("listen", "art4apps")
READ_ALOUD = ("ls", "cv", "child", "learner", "an4")  # their words were cut from sentences


@dataclass(frozen=True)
class Clip:
    text: str
    speaker: str
    collection: str  # clips that share a recording set-up or a synthesiser; "~" marks revoiced copies
    stored: NDArray[np.float16]

    @property
    def samples(self) -> Samples:
        return self.stored.astype(np.float32)

    @property
    def seconds(self) -> float:
        return len(self.stored) / RATE

    @property
    def held_out(self) -> bool:
        """Kept from training: one speaker in six or, where the speakers are few, one word in sixteen."""
        if self.collection.rstrip("~") in FEW_SPEAKERS:
            return is_held_out(self.text, 16)
        return is_held_out(self.speaker.rstrip("~"), 6)


def is_held_out(name: str, one_in: int) -> bool:
    return zlib.crc32(name.encode()) % one_in == 0


def peak_level(samples: Samples) -> float:
    """Never 0, so that it can divide."""
    return loudness(samples) + 1e-9


def levelled(samples: NDArray[np.floating]) -> Samples:
    single = samples.astype(np.float32)
    return single / np.float32(peak_level(single))


def make_clip(text: str, speaker: str, collection: str, samples: Samples) -> Clip:
    """Levels a recording and trims the quiet around it."""
    power = np.square(samples[: len(samples) // 160 * 160]).reshape(-1, 160).mean(axis=1)
    loud = np.flatnonzero(power >= power.max() * 10**-3.2)
    spoken = samples[max(loud[0] - 2, 0) * 160 : (loud[-1] + 4) * 160]
    return Clip(text, speaker, collection, levelled(spoken).astype(np.float16))


def kept(path: Path, make: Callable[[], Iterable[Item]]) -> list[Item]:
    """The list stored at `path`, which is made first if an earlier run has not left it there."""
    if not path.exists():
        print(f"making {path.name}", flush=True)
        partial = path.with_suffix(".partial")
        partial.write_bytes(pickle.dumps(list(make())))
        partial.replace(path)
    stored: list[Item] = pickle.loads(path.read_bytes())
    return stored
