"""Gathers everything that training listens to. Each piece is kept in the work folder and made only once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from audio.files import read_sound
from grammars import words
from grammars.commands import MOMENTS, phrases
from tools.training import cutting, microphones, nonwords, rooms, sentences, synthesis
from tools.training.casting import Cast, Phones
from tools.training.clips import Clip, Item, Samples, kept, make_clip
from tools.training.rooms import Room
from tools.training.scenes import Director
from tools.training.stage import Stage

# How often each collection speaks in training. Those with many people count for most.
SHARES = {
    **{"ls": 30, "cv": 13, "child": 16, "learner": 6, "an4": 2, "sc": 3, "pv": 0.1},
    **{"listen": 15, "listen~": 8, "art4apps": 3, "art4apps~": 1, "flite": 2},
}


def pronounce(word: str) -> Phones | None:
    return ("AH",) if word == "a" else next(iter(words.all_pronunciations().get(word, ())), None)


@dataclass
class Corpus:
    """The side of the recordings that is trained on, or the side that is held out."""

    voices: Path
    corpora: Path
    work: Path
    seed: int
    held_out: bool = False
    size: float = 1.0  # scales what is synthesised

    @cached_property
    def clips(self) -> list[Clip]:
        real = self._kept("words.clips", self._single_words)
        for name, read in sentences.READERS.items():
            real += self._kept(f"{name}.clips", partial(cutting.cut, read(self.corpora / name)))
        clips = [clip for clip in real if clip.held_out == self.held_out]
        if self.held_out:
            return clips
        few = [clip for clip in clips if clip.collection in ("listen", "art4apps") and len(clip.text) <= 7]
        clips += self._kept("revoiced.clips", lambda: synthesis.revoiced(few, self._chance(1)))
        return clips + self._kept("flite.clips", lambda: synthesis.flite(self._script(), self._chance(2)))

    @cached_property
    def household(self) -> dict[str, list[Samples]]:
        by_kind = defaultdict(list)
        make = partial(nonwords.household, self.voices, self.corpora, held_out=self.held_out)
        for kind, samples in self._kept(f"household-{self._side}.pickle", make):
            by_kind[kind].append(samples)
        return dict(by_kind)

    @cached_property
    def rooms(self) -> list[Room]:
        return self._kept(f"rooms-{self._side}.pickle", self._rooms)

    @cached_property
    def capsules(self) -> list[Samples]:
        capsules = microphones.measured_capsules(self.corpora)
        return [one for number, one in enumerate(capsules) if (number % 6 == 0) == self.held_out]

    def cast(self, shares: Mapping[str, float] = SHARES, hard_misses: float = 0.25) -> Cast:
        return Cast(self.clips, pronounce, shares, hard_misses)

    def theatre(self, cast: Cast, rng: np.random.Generator) -> tuple[Director, Stage]:
        return Director(cast, self.household, rng), Stage(self.rooms, self.capsules, self.household, cast.phrases, rng)

    def boards(self, layout: str) -> list[Room]:
        """Rooms heard by several microphones."""
        return self._kept(f"rooms-{layout}.pickle", lambda: rooms.simulated(self._count(30), self._chance(3), layout))

    @property
    def _side(self) -> str:
        return "held-out" if self.held_out else "training"

    def _kept(self, name: str, make: Callable[[], Iterable[Item]]) -> list[Item]:
        return kept(self.work / name, make)

    def _chance(self, use: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, use, self.held_out])

    def _count(self, full: int) -> int:
        return max(round(full * self.size), 1)

    def _single_words(self) -> Iterator[Clip]:
        for path in sorted(self.voices.glob("training/*__*.opus")):
            word, speaker = path.stem.split("__")
            yield make_clip(word, speaker, speaker.split("-")[0], read_sound(path)[:, 0])

    def _script(self) -> list[str]:
        """Commands, which no corpus has, and likely answers, some with an article."""
        rng = self._chance(4)
        known = [text for now in sorted(MOMENTS) for text in phrases(now, woke=True)[:60] if len(text.split()) <= 3]
        commands = [("computer, " if rng.random() < 0.3 else "") + text for text in rng.choice(known, self._count(500))]
        chance = words.answer_prior(()).astype(np.float64) ** 0.8
        answers = rng.choice(words.answer_vocabulary(), self._count(400), p=chance / chance.sum())
        return commands + [rng.choice(["", "the ", "a "], p=[0.7, 0.12, 0.18]) + text for text in answers]

    def _rooms(self) -> Iterator[Room]:
        rng, places = self._chance(5), rooms.measured_places(self.corpora, held_out=self.held_out)
        yield from rooms.measured(self._count(200 if self.held_out else 900), places, rng) if places else ()
        simulated = list(rooms.simulated(self._count(40 if self.held_out else 120), rng))
        yield from simulated * (2 if self.held_out else 4)  # slow to make, so each counts several times
        yield from () if self.held_out else rooms.imagined(self._count(700), rng)
