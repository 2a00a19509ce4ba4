"""Renders scenes as the microphones hear them: through a room, over a background, on poor hardware."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, fft

from audio.samples import RATE, Samples
from tools.scenes.backgrounds import Backgrounds
from tools.scenes.director import Scene
from tools.scenes.microphones import spoilt
from tools.scenes.rooms import Room
from tools.scenes.signals import Dice, peak_levels, transform_size

CLOSE_RING = 300  # samples in which a room's sound dies away at a close or steered microphone


@dataclass(frozen=True)
class Layout:
    """Scenes of one length, before the room. Each voice has a row."""

    dry: Tensor  # [voices, samples]; a tensor passes between processes without being copied
    scenes: NDArray[np.int64]
    seats: NDArray[np.int64]
    decibels: Samples
    is_speech: NDArray[np.bool_]  # which is levelled as it is heard; other sounds are as loud as the room makes them
    signal_to_noise: Samples  # of each scene

    def pin_memory(self) -> "Layout":
        """torch's loader calls this, so that the sound can go to a graphics card while that is at work."""
        return replace(self, dry=self.dry.pin_memory())


def laid_out(scenes: Sequence[Scene], length: int) -> Layout:
    voices = [(row, seat, voice) for row, scene in enumerate(scenes) for seat, voice in enumerate(scene.voices)]
    step = (len(scenes) + 3) // 4
    rows = max(-(-len(voices) // step), 1) * step  # few shapes, since a graphics card plans for each
    dry, places = np.zeros((rows, length), np.float32), np.zeros((2, rows), np.int64)
    decibels, is_speech = np.zeros(rows, np.float32), np.zeros(rows, np.bool_)
    for at, (row, seat, voice) in enumerate(voices):
        start = int(voice.start * RATE)
        piece = voice.samples[max(-start, 0) :][: max(length - max(start, 0), 0)]
        dry[at, max(start, 0) :][: len(piece)] = piece
        places[:, at], decibels[at], is_speech[at] = (row, seat), voice.decibels, bool(voice.phones)
    noise = np.array([scene.signal_to_noise for scene in scenes], np.float32)
    return Layout(torch.from_numpy(dry).half(), places[0], places[1], decibels, is_speech, noise)


@dataclass
class Stage:
    rooms: Sequence[Room]
    capsules: Sequence[Samples]
    backgrounds: Backgrounds
    generator: torch.Generator  # the work is done on its device
    close: float = 0.12  # the chance of a close or steered microphone

    def render(self, scene: Scene, length: int) -> Samples:
        """[length, microphones]"""
        return np.ascontiguousarray(self.mix(laid_out([scene], length))[0].T.cpu().numpy())

    def mix(self, layout: Layout) -> Tensor:
        """[scenes, microphones, samples]"""
        dice, length = Dice(len(layout.signal_to_noise), self.generator), layout.dry.shape[1]
        rooms = self._responses[dice.among(len(self.rooms))]
        damping = (torch.arange(rooms.shape[3], device=dice.device) / -CLOSE_RING).exp()
        heard = self._voices(layout, rooms * damping.where(dice.happens(self.close), 1)[:, None])
        level = peak_levels(heard)
        noise = level.where(level > 1e-6, 1) * self._here(10 ** (layout.signal_to_noise / -20))[:, None, None]
        heard += self.backgrounds.draw(rooms[:, -1, 0], heard.shape[1], length, dice) * noise
        heard = spoilt(heard, self._capsules, dice)
        return heard / (2 * heard.abs().amax((1, 2), keepdim=True))

    def _voices(self, layout: Layout, rooms: Tensor) -> Tensor:
        (count, length), scenes = layout.dry.shape, self._here(layout.scenes)
        size = transform_size(length + rooms.shape[3])
        dry = fft.rfft(self._here(layout.dry).float()[:, None], size)
        responses = fft.rfft(rooms[scenes, self._here(layout.seats % rooms.shape[1])], size)
        wet = fft.irfft(dry * responses * Dice(count, self.generator).colour(size // 2 + 1, 3), size)[..., :length]
        levels = peak_levels(wet).where(self._here(layout.is_speech)[:, None, None], 1)
        wet = wet * (self._here(10 ** (layout.decibels / 20))[:, None, None] / levels)
        return rooms.new_zeros(len(rooms), rooms.shape[2], length).index_add_(0, scenes, wet)

    @cached_property
    def _responses(self) -> Tensor:
        return self._here(np.stack(self.rooms))

    @cached_property
    def _capsules(self) -> Tensor:
        return self._here(np.array(self.capsules, np.float32))

    def _here(self, values: Tensor | np.ndarray) -> Tensor:
        return torch.as_tensor(values).to(self.generator.device, non_blocking=True)
