"""What happens at the table: who speaks when and how loudly, the tail of the count, laughter and clatter."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from audio.recognition.encoder import FRAME
from audio.samples import RATE, Samples
from tools.scenes import nonwords
from tools.scenes.casting import Cast, Part, Phones
from tools.scenes.clips import Item
from tools.scenes.performing import perform, throat

KINDS = {"pair": 0.7, "lone": 0.09, "trio": 0.1, "nothing": 0.05, "reply": 0.02, "talk": 0.02, "crosstalk": 0.02}
SMALL_TABLES = 0.1  # the chance that every voice is made to sound like a child's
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
    kind: str  # one of audio.recognition.encoder.SCENES
    signal_to_noise: float
    written: str | None = None  # what should be written down, where that is asked

    @property
    def said(self) -> list[Phones]:
        return [voice.phones for voice in self.voices if voice.phones]

    @property
    def seconds(self) -> float:
        return max((voice.end for voice in self.voices if voice.phones), default=0.8)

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

    def __init__(self, cast: Cast, household: Mapping[str, Sequence[Samples]], rng: np.random.Generator) -> None:
        self.cast, self.household, self.rng = cast, household, rng

    def pick(self, options: Sequence[Item]) -> Item:
        return options[int(self.rng.integers(len(options)))]

    def draw(self) -> Scene:
        while True:
            kind = str(self.rng.choice(list(KINDS), p=list(KINDS.values())))
            if kind in ("pair", "lone", "trio"):
                scene = self.answer(*self.cast_answer({"lone": 1, "pair": 2, "trio": 3}[kind]))
            elif kind == "nothing":
                sounds = [self.nonword(self.rng.uniform(-0.1, 0.3)) for _ in range(self.pick([0, 1, 1, 1, 1, 2]))]
                scene = Scene(sounds, "nothing", self.rng.uniform(5, 30))
            else:
                scene = self._reply() if kind == "reply" else self._talk(kind)
            if scene.seconds <= LONGEST:
                return scene

    def cast_answer(self, count: int) -> tuple[list[Part], str]:
        parts = self.cast.same(count, self.rng)
        kind = self.pick({1: ["one"], 2: ["same", "different"], 3: ["all", "two", "two", "none", "none"]}[count])
        for index in range(1, 1 + {"different": 1, "two": 1, "none": 2}.get(kind, 0)):
            parts[index] = self.cast.instead(parts[index], parts, self.rng)
        return parts, kind

    def answer(self, parts: Sequence[Part], kind: str, rough: float = 0.15) -> Scene:
        """`rough` is the chance of each of: ragged timing, very uneven loudness, loud noise, and a stray sound."""
        rng = self.rng
        lags = rng.normal(0, 0.16 if rng.random() < rough else 0.065, len(parts))
        lead = rng.uniform(0.0, 0.14) if rng.random() < 0.94 else rng.uniform(0.14, 0.5)
        spread = 5.0 if rng.random() < rough else 2.2
        small = 1.0 if rng.random() < SMALL_TABLES else 0.05
        takes = [perform(part, rng, throat(part.clip.collection, rng, small)) for part in parts]
        voices = [
            Voice(take, lead + lag - lags.min(), np.clip(rng.normal(0, spread), -7, 7), part.phones)
            for part, take, lag in zip(parts, takes, lags, strict=True)
        ]
        if rng.random() < 0.04 and THREE in self.cast.by_word:
            three = perform(self.pick(self.cast.by_word[THREE]), rng)
            voices.append(Voice(three, rng.uniform(0.03, 0.2) - len(three) / RATE, rng.uniform(-12, 0)))
        if rng.random() < rough / 2:
            voices.append(self.nonword(max(voice.end for voice in voices) + rng.uniform(-0.25, 0.1)))
        return Scene(voices, kind, rng.uniform(8, 16) if rng.random() < rough else rng.uniform(16, 34))

    def nonword(self, start: float) -> Voice:
        kind = self.pick(["laugh"] * 3 + ["cough", "clatter", "clatter", "home", *self.household])
        if kind in ("laugh", "cough"):
            make = nonwords.laugh if kind == "laugh" else nonwords.cough
            samples = make(self.cast.words.draw(self.rng).clip, self.rng)
        elif kind == "clatter":
            samples = nonwords.clatter(self.rng)
        else:
            samples = nonwords.loud_moment(self.pick(self.household[kind]), self.rng)
        return Voice(samples, start, self.rng.uniform(-10, 1))

    def spoken(
        self, parts: Sequence[Part], start: float, decibels: float = 0.0, pauses: tuple[float, float] = (0, 0.25)
    ) -> Voice:
        pieces = [
            (perform(part, self.rng), np.zeros(int(self.rng.uniform(*pauses) * RATE), np.float32)) for part in parts
        ]
        samples = np.concatenate([piece for pair in pieces for piece in pair][:-1])
        return Voice(samples, start, decibels, tuple(phone for part in parts for phone in part.phones))

    def _command(self) -> list[Part]:
        reply = self.cast.replies.draw(self.rng)
        if self.rng.random() < 0.6 or COMPUTER not in self.cast.by_word:
            return [reply]
        wake, word = self.pick(self.cast.by_word[COMPUTER]), self.cast.words.draw(self.rng)
        return self.pick([[wake, reply], [wake, word], [wake, word], [word, wake]])

    def _reply(self) -> Scene:
        return Scene([self.spoken(self._command(), self.rng.uniform(0, 0.35))], "one", self.rng.uniform(3, 24))

    def _talk(self, kind: str) -> Scene:
        listing = kind == "talk" and self.rng.random() < 0.4  # as when a pile is read
        parts = [self.cast.words.draw(self.rng) for _ in range(self.pick([2, 2, 3]))]
        voices = [self.spoken(parts if listing else [self.pick(self.cast.phrases)], self.rng.uniform(0, 0.15))]
        if kind == "crosstalk":
            voices.append(self.spoken(self._command(), self.rng.uniform(0, 0.4), self.rng.uniform(-2, 6)))
        return Scene(voices, "one" if kind == "talk" else "different", self.rng.uniform(10, 30))
