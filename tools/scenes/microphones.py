"""What cheap hardware does to a sound: thin capsules, clipping, a speakerphone's noise suppression and gain control."""

from pathlib import Path

import torch
from torch import Tensor, fft
from torch.nn import functional

from audio.files import read_sound
from audio.samples import RATE, Samples
from tools.scenes.signals import Dice, transform_size

CAPSULE_RING = 512
SUPPRESSOR_WINDOW = 320


def measured_capsules(corpora: Path) -> list[Samples]:
    return [read_sound(path)[:CAPSULE_RING, 0] for path in sorted((corpora / "micirp").rglob("*.wav"))]


def spoilt(heard: Tensor, capsules: Tensor, dice: Dice) -> Tensor:
    """`heard` is [scenes, microphones, samples]. About half of all sounds pass unharmed."""
    heard = _filtered(heard, capsules, dice)
    if heard.shape[1] == 1:
        heard = _noise_suppressed(heard, dice).where(dice.happens(0.12), heard)
    heard = _gain_controlled(heard, dice).where(dice.happens(0.1), heard)
    ceiling = heard.abs().amax((1, 2), keepdim=True) * dice.between(0.35, 0.8).where(dice.happens(0.05), 1)
    return heard.clamp(-ceiling, ceiling)


def _filtered(heard: Tensor, capsules: Tensor, dice: Dice) -> Tensor:
    size = transform_size(heard.shape[2] + CAPSULE_RING)
    hertz = fft.rfftfreq(size, 1 / RATE, device=dice.device)
    band = 1 / (1 + (hertz / dice.between(3400, 7000)) ** 12) / (1 + (dice.between(80, 300) / (hertz + 1)) ** 4)
    spectrum = fft.rfft(heard, size) * band.where(dice.happens(0.1), 1)
    if len(capsules):
        spectrum = spectrum * fft.rfft(capsules[dice.among(len(capsules)), None], size).where(dice.happens(0.15), 1)
    filtered: Tensor = fft.irfft(spectrum, size)[..., : heard.shape[2]]
    return filtered


def _noise_suppressed(heard: Tensor, dice: Dice) -> Tensor:
    """Spectral subtraction, which eats soft consonants and leaves a warble."""
    hop, taper = SUPPRESSOR_WINDOW // 2, torch.hann_window(SUPPRESSOR_WINDOW, device=dice.device).sqrt()
    spectrum = torch.stft(heard[:, 0], SUPPRESSOR_WINDOW, hop, window=taper, return_complex=True)
    power = functional.avg_pool1d(spectrum.abs().square(), 3, 1, 1, count_include_pad=False) + 1e-12
    noise = power.sort(2).values[..., power.shape[2] // 5, None] * dice.between(1.5, 5)
    cleaned = spectrum * (1 - noise / power).maximum(dice.between(0.05, 0.3))
    # Overlapped here, because torch.istft waits for the graphics card to finish all that it has been given.
    pieces = fft.irfft(cleaned.mT, SUPPRESSOR_WINDOW) * taper
    joined: Tensor = pieces[..., hop:] + functional.pad(pieces[:, 1:, :hop], (0, 0, 0, 1))
    return joined.flatten(1)[:, None, : heard.shape[2]]


def _gain_controlled(heard: Tensor, dice: Dice) -> Tensor:
    """The gain follows the level late, so a word's start is loud and its echo is pulled up."""
    length = heard.shape[2]
    size, fading = transform_size(2 * length), torch.arange(length, device=dice.device) / -RATE
    memory = fft.rfft((fading / dice.between(0.03, 0.3)).exp(), size)
    power = fft.irfft(fft.rfft(heard.square().mean(1, keepdim=True), size) * memory, size)[..., :length]
    controlled: Tensor = heard * (power / power.amax(2, keepdim=True) + 0.03) ** dice.between(-0.4, -0.15)
    return controlled
