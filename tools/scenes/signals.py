"""Arithmetic on many sounds at once, on a processor or a graphics card. Time is the last axis."""

import torch
from torch import Tensor
from torch.nn import functional

from audio.samples import frames


def transform_size(least: int) -> int:
    """Few sizes, since a graphics card plans for each."""
    power = 1 << (least - 1).bit_length()
    return power * 3 // 4 if power * 3 // 4 >= least else power


def peak_levels(sounds: Tensor) -> Tensor:
    """[count, 1, 1]: the loudest tenth of a second at any microphone. It is never 0, so that it can divide."""
    width = frames(0.1)
    energy = functional.pad(sounds.square().cumsum(2), (width, 0))
    return ((energy[..., width:] - energy[..., :-width]).amax((1, 2), keepdim=True) / width).sqrt() + 1e-9


class Dice:
    """Draws one value for each of `count` sounds, shaped to multiply them."""

    def __init__(self, count: int, generator: torch.Generator) -> None:
        self._count, self._generator, self.device = count, generator, generator.device

    def between(self, low: float, high: float, microphones: int = 1) -> Tensor:
        return torch.empty(self._count, microphones, 1, device=self.device).uniform_(
            low, high, generator=self._generator
        )

    def happens(self, chance: float) -> Tensor:
        return self.between(0, 1) < chance

    def among(self, choices: int) -> Tensor:
        return torch.randint(choices, [self._count], generator=self._generator, device=self.device)

    def normal(self, length: int, microphones: int = 1) -> Tensor:
        return torch.randn(self._count, microphones, length, generator=self._generator, device=self.device)

    def colour(self, bins: int, decibels: float) -> Tensor:
        """A smooth frequency response, finer at the low end."""
        knots = (self.normal(9) + self.normal(1) * torch.linspace(-1, 1, 9, device=self.device)) * decibels
        places = torch.linspace(0, 64, bins, device=self.device).sqrt()
        nearness = (1 - (places - torch.arange(9, device=self.device)[:, None]).abs()).relu()
        curve: Tensor = torch.pow(10, knots / 20) @ nearness
        return curve
