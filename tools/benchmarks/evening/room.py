"""A table in a measured room, and the voices of the people at it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from audio.samples import BLOCK, RATE, Samples, resample
from audio.speaking.sounds import in_rhythm
from audio.speaking.voices import Voice
from grammars.words import normalise
from host.commands.demo.table import SimulatedTable
from host.ears import Ears
from host.session import Session
from tests.support.speakers import say
from tools.benchmarks.homes import Home, convolved, level

SPEECH_LEVEL = 0.05
ABOVE_NOISE = (18, 30)  # decibels
SYNTHETIC = ("flite:rms", "flite:slt", "flite:awb")
CHILDRENS_PITCHES = (1.18, 1.25, 1.32)  # of the woman's voice


class HomeTable(SimulatedTable):
    """One microphone, which does not hear the host: a speakerphone takes its own sound out."""

    def __init__(self, session: Session, ears: Ears, voice: Voice, home: Home) -> None:
        super().__init__(session, ears, voice, lambda *_: None)
        self.session, self._home, self._responses = session, home, home.room()[:RATE]
        noise = home.noise()
        self._household = noise * SPEECH_LEVEL / level(noise) * 10 ** (-home.rng.uniform(*ABOVE_NOISE) / 20)
        self._at = int(home.rng.integers(len(noise)))

    def background(self) -> Samples:
        self._at += BLOCK
        return np.asarray(self._household.take(np.arange(self._at, self._at + BLOCK), mode="wrap"), np.float32)

    def from_seat(self, seat: int, voice: Samples) -> Samples:
        wet = convolved(voice, self._responses[:, seat % self._responses.shape[1]])[: len(voice) + RATE // 3]
        gain = SPEECH_LEVEL / level(wet) * 10 ** (self._home.rng.uniform(-2.5, 2.5) / 20)
        return np.asarray(wet * gain, np.float32)


class Voices:
    """Recordings where the folder has every word of a sentence, and otherwise a synthetic voice."""

    def __init__(self, home: Home, group: str, *, children: bool) -> None:
        self._home, self._children = home, children
        self.answers = {word: takes for word, takes in home.takes("answers", f"{group}-").items() if len(takes) > 1}
        self._others = home.takes("commands") | home.takes("counts")
        self.recorded: list[bool] = []  # of each answer

    def sentence(self, seat: int, text: str, *, grown_up: bool = False) -> Samples:
        words = [word.strip(",.?") for word in text.lower().split()]
        if all(word in self._others for word in words):
            return self._spoken([self._home.pick(self._others[word].values()) for word in words])
        return self._synthetic(seat, text, grown_up=grown_up)

    def count(self, seat: int, beat: float) -> Samples:
        """Up to where the fourth beat begins."""
        counted = in_rhythm([self.sentence(seat, number) for number in ("one", "two", "three")], beat)
        return np.pad(counted, (0, max(0, round(3 * beat * RATE) - len(counted))))

    def together(self, words: dict[int, str]) -> dict[int, Samples]:
        """Each by another person."""
        voices: dict[int, Samples] = {}
        speakers: set[str] = set()
        for seat, word in words.items():
            takes = {name: path for name, path in self.answers.get(normalise(word), {}).items() if name not in speakers}
            self.recorded.append(bool(takes))
            speakers.add(speaker := self._home.pick(takes or [""]))
            voices[seat] = self._spoken([takes[speaker]]) if takes else self._synthetic(seat, f"{word}.")
        return voices

    def _spoken(self, paths: Sequence[Path]) -> Samples:
        return self._home.spoken(paths).astype(np.float32)

    def _synthetic(self, seat: int, text: str, *, grown_up: bool = False) -> Samples:
        # Nobody says a thing twice in quite the same way.
        pace = self._home.rng.uniform(0.95, 1.05)
        if self._children and not grown_up:
            return resample(say(text, SYNTHETIC[1]), RATE * pace * CHILDRENS_PITCHES[seat % len(CHILDRENS_PITCHES)])
        return resample(say(text, SYNTHETIC[seat % len(SYNTHETIC)]), RATE * pace)
