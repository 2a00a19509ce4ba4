"""Renders scenes as the microphones hear them: through a room, over a background, on poor hardware."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import fft

from audio.samples import RATE, Samples
from tools.scenes.casting import Part
from tools.scenes.clips import peak_level
from tools.scenes.director import Scene
from tools.scenes.microphones import spoilt
from tools.scenes.rooms import Room

BACKGROUNDS = {
    "home": 0.25,
    "place": 0.25,
    "event": 0.1,
    "music": 0.07,
    "babble": 0.1,
    "television": 0.05,
    "hiss": 0.18,
}


@dataclass
class Stage:
    rooms: Sequence[Room]
    capsules: Sequence[Samples]
    household: Mapping[str, Sequence[Samples]]
    talk: Sequence[Part]
    rng: np.random.Generator
    close: float = 0.12  # the chance of a close or steered microphone

    def render(self, scene: Scene, length: int) -> Samples:
        """[length, microphones]"""
        rng = self.rng
        room = self.rooms[int(rng.integers(len(self.rooms)))]
        if rng.random() < self.close:
            room = room * np.exp(-np.arange(room.shape[2], dtype=np.float32) / 300)
        size = fft.next_fast_len(length + room.shape[2], real=True)
        heard = np.zeros((room.shape[1], length), np.float32)
        for seat, voice in enumerate(scene.voices):
            start = int(voice.start * RATE)
            piece = voice.samples[max(-start, 0) :][: max(length - max(start, 0), 0)]
            if len(piece):
                dry = fft.rfft(np.pad(piece, (max(start, 0), 0)), size) * self._colour(size, 3)
                wet = fft.irfft(dry * fft.rfft(room[seat % len(room)], size), size)[:, :length]
                level = max(map(peak_level, wet)) if voice.phones else 1.0
                heard += wet * (10 ** (voice.decibels / 20) / level)
        level = max(map(peak_level, heard)) if scene.voices else 1.0
        heard += self.background(len(heard), length) * (level * 10 ** (-scene.signal_to_noise / 20))
        heard = spoilt(heard, self.capsules, rng)
        scaled: Samples = (heard.T * (0.5 / np.abs(heard).max())).astype(np.float32)
        return scaled

    def background(self, channels: int, length: int) -> Samples:
        """[channels, length], at unit level."""
        rng = self.rng
        kind = str(rng.choice(list(BACKGROUNDS), p=list(BACKGROUNDS.values())))

        def stretch(source: Samples) -> Samples:
            return source.take(np.arange(length) + rng.integers(len(source)), mode="wrap")

        shape = self._colour(length, 4)
        if kind in ("babble", "television"):
            talkers = [self.talk[index].clip.samples for index in rng.integers(len(self.talk), size=5)]
            talkers = talkers if kind == "babble" else [np.concatenate(talkers)]
            beds = np.stack([np.sum([stretch(talker) for talker in talkers], axis=0) for _ in range(channels)])
        elif kind in self.household:
            source = self.household[kind][int(rng.integers(len(self.household[kind])))]
            beds = np.stack([stretch(source) for _ in range(channels)])
        else:
            beds = rng.standard_normal((channels, length), np.float32)
            shape *= (np.arange(len(shape), dtype=np.float32) + 30) ** -rng.uniform(0, 1)
        if kind == "television":  # from across the room
            shape = shape * fft.rfft(self.rooms[int(rng.integers(len(self.rooms)))][0, 0, 100:], length)
        beds = fft.irfft(fft.rfft(beds) * shape, length)
        beds = beds / peak_level(beds[0]) + rng.standard_normal(beds.shape, np.float32) * 0.01
        bed: Samples = beds.astype(np.float32)
        return bed

    def _colour(self, size: int, decibels: float) -> Samples:
        """A smooth random frequency response."""
        knots = self.rng.normal(0, decibels, 9) + np.linspace(-1, 1, 9) * self.rng.normal(0, decibels)
        curve = np.interp(np.linspace(0, 1, size // 2 + 1), np.linspace(0, 1, 9) ** 2, 10 ** (knots / 20))
        return curve.astype(np.float32)
