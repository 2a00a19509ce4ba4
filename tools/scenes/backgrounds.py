"""What goes on behind the voices: the home, a crowd, a television, hiss."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, fft

from audio.samples import RATE, Samples
from tools.scenes.casting import Part
from tools.scenes.signals import Dice, peak_levels, transform_size

SHARES = {"home": 0.25, "place": 0.25, "event": 0.1, "music": 0.07, "babble": 0.1, "television": 0.05, "hiss": 0.18}
PHRASES, BABBLERS = 1000, 5
DIRECT = 100  # samples of a room's response; a television is heard without them, from across the room


class Backgrounds:
    """All recordings lie end to end on one track, so that many stretches can be taken at once."""

    def __init__(
        self, household: Mapping[str, Sequence[Samples]], talk: Sequence[Part], rng: np.random.Generator, device: str
    ) -> None:
        programme = np.concatenate([talk[index].clip.samples for index in rng.integers(len(talk), size=PHRASES)])
        babble = sum(
            (np.roll(programme, shift) for shift in rng.integers(len(programme), size=BABBLERS - 1)), programme
        )
        hiss = rng.standard_normal(60 * RATE, np.float32)
        by_kind = {**household, "babble": [babble], "television": [programme], "hiss": [hiss]}
        kinds, sources = zip(*((kind, source) for kind in by_kind for source in by_kind[kind]), strict=True)
        shares = torch.tensor([SHARES[kind] / len(by_kind[kind]) for kind in kinds], device=device)
        self._bounds = (shares.cumsum(0) / shares.sum())[:-1]
        self._track = torch.from_numpy(np.concatenate(sources)).to(device)
        self._lengths = torch.tensor([*map(len, sources)], device=device)
        self._starts = self._lengths.cumsum(0) - self._lengths
        self._is_hiss = torch.tensor([kind == "hiss" for kind in kinds], device=device)
        self._is_television = torch.tensor([kind == "television" for kind in kinds], device=device)

    def draw(self, rooms: Tensor, microphones: int, length: int, dice: Dice) -> Tensor:
        """[scenes, microphones, length], at unit level. `rooms` has one response for each scene."""
        source, size = torch.bucketize(dice.between(0, 1), self._bounds), transform_size(length)
        first = (dice.between(0, 1, microphones) * self._lengths[source]).long()
        places = self._starts[source] + (first + torch.arange(size, device=dice.device)) % self._lengths[source]
        slope = (torch.arange(size // 2 + 1, device=dice.device) * (length / size) + 30) ** dice.between(-1, 0)
        shape = dice.colour(size // 2 + 1, 4) * slope.where(self._is_hiss[source], 1)
        shape = shape * fft.rfft(rooms[:, None, DIRECT:], size).where(self._is_television[source], 1)
        beds: Tensor = fft.irfft(fft.rfft(self._track[places]) * shape, size)[..., :length]
        return beds / peak_levels(beds) + dice.normal(length, microphones) * 0.01
