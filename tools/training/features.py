"""The network's inputs for a whole batch, as `audio.recognition.encoder.features` makes them for one sound."""

from functools import cache

import torch
from torch import Tensor
from torch.nn import functional

from audio.recognition import harmonics, mel
from tools.scenes.signals import Dice

MASKED = 0.5  # of the scenes of speech
WIDEST_MASK, LONGEST_MASK, MASKS_A_SECOND = 14, 8, 1.5  # bands, frames


def features(sounds: Tensor) -> dict[str, Tensor]:
    """`sounds` is [scenes, samples], in whole frames."""
    return {"mel": _mel(sounds), "harmonics": _harmonics(sounds)}


def masked(picture: Tensor, generator: torch.Generator) -> Tensor:
    """With some bands and moments blotted out, so that the few recordings are not learnt by heart."""
    dice, (_, steps, bands) = Dice(len(picture), generator), picture.shape

    def stripes(size: int, widest: int, count: int) -> Tensor:
        distances = (torch.arange(size, device=dice.device) - dice.between(0, size, count)).abs()
        return (distances < dice.between(0, widest / 2, count)).any(1)

    moments = stripes(steps, LONGEST_MASK, round(MASKS_A_SECOND * steps / 100))
    blotted = (moments[:, :, None] | stripes(bands, WIDEST_MASK, 2)[:, None]) & dice.happens(MASKED)
    return picture.mean(1, keepdim=True).where(blotted, picture)


@cache
def _tables(device: torch.device) -> list[Tensor]:
    return [torch.from_numpy(one).to(device) for one in (mel.filters(), harmonics.PEAK_BINS, harmonics.LEVEL_BINS)]


def _mel(sounds: Tensor) -> Tensor:
    taper = torch.hann_window(mel.WINDOW, device=sounds.device)
    power = torch.stft(sounds, mel.WINDOW, mel.HOP, window=taper, return_complex=True)[..., :-1].abs().square()
    levels = (power.mT @ _tables(sounds.device)[0].T).clamp(min=1e-10).log10() / 4
    return (levels - levels.amax((1, 2), keepdim=True)).clamp(min=-1.6) + 1.2


def _harmonics(sounds: Tensor) -> Tensor:
    _, peaks, levels = _tables(sounds.device)
    window, near = harmonics.WINDOW, harmonics.NEIGHBOURS
    frames = functional.pad(sounds, (window // 2,) * 2).unfold(1, window, harmonics.HOP)[:, :-1]
    taper = torch.hann_window(window, periodic=False, device=sounds.device)
    size = torch.fft.rfft(frames * taper, harmonics.SIZE)[..., : harmonics.PEAK_BINS.max() + 1].abs()
    level = (size / (size.amax((1, 2), keepdim=True) + 1e-9) + 3e-3).log()
    around = functional.avg_pool1d(functional.pad(level, (near, near), "replicate"), 2 * near + 1, 1)
    return torch.cat([(level - around)[..., peaks] * 1.5, level[..., levels] / 2 + 1.5], dim=3)
