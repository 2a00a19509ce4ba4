"""Puts voices at a table: pace, loudness, timing, room, microphone, noise, the count and the laughter."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import soxr
from numpy.typing import NDArray
from scipy import fft

from audio.phones import FRAME
from tools.training.casting import Cast, Part, Phones
from tools.training.clips import RATE, Clip, Samples, peak_level

KINDS = {"pair": 0.64, "lone": 0.14, "trio": 0.04, "nothing": 0.015, "reply": 0.08, "talk": 0.03, "crosstalk": 0.055}
LONGEST = 2.4
FULL_VOICE = 0.03  # of the voice's greatest power
THREE = ("TH", "R", "IY")
COMPUTER = ("K", "AH", "M", "P", "Y", "UW", "T", "ER")


@dataclass(frozen=True)
class Voice:
    samples: Samples
    start: float
    decibels: float = 0.0
    phones: Phones = ()  # empty for what is not to be heard as a word

    @property
    def end(self) -> float:
        return self.start + len(self.samples) / RATE


@dataclass(frozen=True)
class Scene:
    voices: list[Voice]
    kind: str  # one of audio.phones.SCENES
    signal_to_noise: float

    @property
    def said(self) -> list[Phones]:
        return [voice.phones for voice in self.voices if voice.phones]

    @property
    def seconds(self) -> float:
        return max((voice.end for voice in self.voices if voice.phones), default=0.9)

    def speaking(self, frames: int) -> NDArray[np.int64]:
        """For each frame, whether nobody, one or several people are in full voice."""
        count = np.zeros(frames, np.int64)
        for voice in self.voices:
            if voice.phones:
                placed = np.pad(voice.samples, (int(voice.start * RATE), frames * FRAME))[: frames * FRAME]
                count += np.square(placed).reshape(frames, FRAME).mean(axis=1) > FULL_VOICE
        return np.minimum(count, 2)


class Director:
    """Draws scenes."""

    def __init__(self, cast: Cast, laughs: Sequence[Clip], rng: np.random.Generator) -> None:
        self.cast, self.laughs, self.rng = cast, laughs, rng

    def pick(self, options: Sequence):
        return options[self.rng.integers(len(options))]

    def perform(self, clip: Clip) -> Samples:
        """The clip at another speed, and now and then shouted."""
        speed = float(np.exp(np.clip(self.rng.normal(0.01, 0.075), -0.2, 0.25)))
        samples = soxr.resample(clip.samples, RATE * speed, RATE, "QQ")
        if self.rng.random() < 0.12:
            samples = np.tanh(np.diff(samples, prepend=0) * 0.6 + samples * self.rng.uniform(0.1, 0.6))
        return (samples / peak_level(samples)).astype(np.float32)

    def draw(self) -> Scene:
        while True:
            kind = self.rng.choice(list(KINDS), p=list(KINDS.values()))
            if kind in ("pair", "lone", "trio"):
                scene = self.answer(*self.cast_answer({"lone": 1, "pair": 2, "trio": 3}[kind]))
            else:
                scene = {"nothing": self._nothing, "reply": self._reply}.get(kind, lambda k=kind: self._talk(k))()
            if scene.seconds <= LONGEST:
                return scene

    def cast_answer(self, count: int) -> tuple[list[Part], str]:
        parts = self.cast.same(count, self.rng)
        kind = {1: ["one"], 2: ["same", "different"], 3: ["all", "two", "two", "none", "none"]}[count]
        kind = self.pick(kind)
        for index in range(1, 1 + {"different": 1, "two": 1, "none": 2}.get(kind, 0)):
            parts[index] = self.cast.instead(parts[index], parts, self.rng)
        return parts, kind

    def answer(self, parts: Sequence[Part], kind: str, rough: float = 0.15) -> Scene:
        """`rough` is the chance of each of: ragged timing, very uneven loudness, and loud noise."""
        rng = self.rng
        lags = rng.normal(0, 0.16 if rng.random() < rough else 0.06, len(parts))
        lead = rng.uniform(0.0, 0.12) if rng.random() < 0.9 else rng.uniform(0.12, 0.5)
        spread = 5.0 if rng.random() < rough else 2.2
        voices = [
            Voice(self.perform(part.clip), lead + lag - lags.min(), np.clip(rng.normal(0, spread), -7, 7), part.phones)
            for part, lag in zip(parts, lags, strict=True)
        ]
        if rng.random() < 0.06 and THREE in self.cast.by_word:
            three = self.perform(self.pick(self.cast.by_word[THREE]).clip)
            voices.append(Voice(three, rng.uniform(0.03, 0.2) - len(three) / RATE, rng.uniform(-12, 0)))
        if rng.random() < 0.06:
            voices.append(self._laugh(max(voice.end for voice in voices) + rng.uniform(-0.1, 0.15)))
        return Scene(voices, kind, rng.uniform(8, 16) if rng.random() < rough else rng.uniform(16, 34))

    def _laugh(self, start: float) -> Voice:
        return Voice(self.perform(self.pick(self.laughs)), start, self.rng.uniform(-10, 1))

    def _nothing(self) -> Scene:
        laughs = [self._laugh(self.rng.uniform(-0.3, 0.4)) for _ in range(self.pick([0, 0, 1, 2]))]
        return Scene(laughs, "nothing", self.rng.uniform(10, 30))

    def _spoken(self, parts: Sequence[Part], start: float, decibels: float = 0.0) -> Voice:
        pieces = [
            (self.perform(part.clip), np.zeros(int(self.rng.uniform(0, 0.25) * RATE), np.float32)) for part in parts
        ]
        samples = np.concatenate([piece for pair in pieces for piece in pair][:-1])
        return Voice(samples, start, decibels, tuple(phone for part in parts for phone in part.phones))

    def _command(self) -> list[Part]:
        if self.cast.orders and self.rng.random() < 0.3:
            return [self.pick(self.cast.orders)]
        second = self.pick(self.cast.replies) if self.rng.random() < 0.5 else self.cast.words.draw(self.rng)
        wake = self.pick(self.cast.by_word[COMPUTER])
        return self.pick([[self.pick(self.cast.replies)]] * 3 + [[wake, second]] * 3 + [[second, wake]])

    def _reply(self) -> Scene:
        return Scene([self._spoken(self._command(), self.rng.uniform(0, 0.4))], "one", self.rng.uniform(3, 24))

    def _talk(self, kind: str) -> Scene:
        voices = [self._spoken([self.pick(self.cast.phrases)], self.rng.uniform(0, 0.15))]
        if kind == "crosstalk":
            voices.append(self._spoken(self._command(), self.rng.uniform(0, 0.4), self.rng.uniform(-2, 6)))
        return Scene(voices, "one" if kind == "talk" else "different", self.rng.uniform(10, 30))


class Stage:
    """Renders scenes as the microphones hear them."""

    def __init__(
        self,
        rooms: Sequence[NDArray[np.float32]],
        noises: Sequence[Samples],
        talk: Sequence[Part],
        rng: np.random.Generator,
    ) -> None:
        self.rooms, self.noises, self.talk, self.rng = rooms, noises, talk, rng

    def _colour(self, size: int, decibels: float) -> Samples:
        """A smooth random frequency response."""
        knots = self.rng.normal(0, decibels, 7) + np.linspace(-1, 1, 7) * self.rng.normal(0, decibels)
        curve = np.interp(np.linspace(0, 1, size // 2 + 1), np.linspace(0, 1, 7) ** 2, 10 ** (knots / 20))
        return curve.astype(np.float32)

    def render(self, scene: Scene, length: int) -> Samples:
        """[length, microphones]"""
        rng = self.rng
        room = self.rooms[rng.integers(len(self.rooms))]
        if rng.random() < 0.08:
            room = room * np.exp(-np.arange(room.shape[2], dtype=np.float32) / 300)  # a close or steered microphone
        size = fft.next_fast_len(length + room.shape[2], real=True)
        heard = np.zeros((room.shape[1], length), np.float32)
        for seat, voice in enumerate(scene.voices):
            start = int(voice.start * RATE)
            piece = voice.samples[max(-start, 0) :][: max(length - max(start, 0), 0)]
            if len(piece):
                dry = fft.rfft(np.pad(piece, (max(start, 0), 0)), size) * self._colour(size, 2.5)
                wet = fft.irfft(dry * fft.rfft(room[seat % len(room)], size), size)[:, :length]
                level = max(map(peak_level, wet)) if voice.phones else 1.0
                heard += wet * (10 ** (voice.decibels / 20) / level)
        level = max(map(peak_level, heard)) if scene.voices else 1.0
        heard += self._noise(len(heard), length) * (level * 10 ** (-scene.signal_to_noise / 20))
        if rng.random() < 0.1:
            hertz = fft.rfftfreq(length, 1 / RATE)
            band = 1 / (1 + (hertz / rng.uniform(3400, 7000)) ** 12) / (1 + (rng.uniform(80, 300) / (hertz + 1)) ** 4)
            heard = fft.irfft(fft.rfft(heard) * band, length)
        if rng.random() < 0.05:
            ceiling = np.abs(heard).max() * rng.uniform(0.35, 0.8)
            heard = np.clip(heard, -ceiling, ceiling)
        return (heard.T * (0.5 / np.abs(heard).max())).astype(np.float32)

    def _noise(self, channels: int, length: int) -> Samples:
        rng, kind = self.rng, self.rng.random()

        def stretch(source: Samples) -> Samples:
            return source.take(np.arange(length) + rng.integers(len(source)), mode="wrap")

        if kind < 0.6:
            source = self.noises[rng.integers(len(self.noises))]
            beds = np.stack([stretch(source) for _ in range(channels)])
        elif kind < 0.8:
            talkers = [self.talk[index].clip.samples for index in rng.integers(len(self.talk), size=5)]
            beds = np.stack([sum(map(stretch, talkers)) for _ in range(channels)])
        else:
            beds = rng.standard_normal((channels, length), np.float32)
        slope = (np.arange(length // 2 + 1, dtype=np.float32) + 30) ** -(rng.uniform(0, 1) if kind >= 0.8 else 0)
        beds = fft.irfft(fft.rfft(beds) * self._colour(length, 4) * slope, length)
        return (beds / peak_level(beds[0])).astype(np.float32)
