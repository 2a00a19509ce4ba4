"""Gathers everything that training listens to. Each piece is kept in the work folder and made only once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path

import numpy as np
import torch

from audio.files import read_sound
from audio.samples import Samples
from grammars import words
from tools.scenes import microphones, nonwords, rooms, sentences, synthesis
from tools.scenes.backgrounds import Backgrounds
from tools.scenes.casting import Cast, Phones
from tools.scenes.clips import Clip, Item, kept, make_clip
from tools.scenes.director import Director
from tools.scenes.gather import KOKORO, command_and_speaker
from tools.scenes.performing import revoiced_clips
from tools.scenes.recordings import Recording, recorded
from tools.scenes.rooms import Room
from tools.scenes.script import WAKE_WORD, Script
from tools.scenes.stage import Stage
from tools.scenes.word_lists import read_sentences, short_replies, word_lists

# How often each collection says a single word in training. Those with many people count for most.
SHARES = {
    **{"ls": 27, "cv": 26, "child": 10, "learner": 4, "an4": 1.5, "sc": 3.5, "pv": 0.1},
    **{"listen": 4, "listen~": 3, "art4apps": 0.5, "art4apps~": 0.5, "listed": 20},
}
SYNTHETIC_SENTENCES, HELD_OUT_SENTENCES = 2400, 300
LISTED_WORDS, HELD_OUT_LISTED_WORDS = 32_000, 560
READ_SENTENCES, REPLIES = 6000, 1800  # by Kokoro, for training alone


@cache
def pronounce(word: str) -> Phones | None:
    return ("AH",) if word == "a" else next(iter(words.pronunciations(word)), None)


@dataclass
class Corpus:
    """The side of the recordings that is trained on, or the side that is held out."""

    voices: Path
    corpora: Path
    work: Path
    seed: int
    held_out: bool = False
    size: float = 1.0  # scales what is synthesised
    word_times: Path = sentences.WORD_TIMES

    @cached_property
    def recordings(self) -> list[Recording]:
        found = []
        for name, read in sentences.READERS.items():
            if (table := self.word_times / f"{name}.tsv.xz").exists():
                make = partial(recorded, read(self.voices, self.corpora), sentences.read_word_times(table))
                found += [one for one in self._kept(f"{name}.recordings", make) if one.held_out == self.held_out]
        return found

    @cached_property
    def synthetic(self) -> list[Recording]:
        """The wake word, and then a sentence or a pile."""
        texts = self._calls(HELD_OUT_SENTENCES if self.held_out else SYNTHETIC_SENTENCES, self.seed)
        voices = synthesis.HELD_OUT_VOICES if self.held_out else synthesis.TRAINED_VOICES
        return self._kept(
            f"synthetic-{self._side}.recordings", lambda: synthesis.synthesised(texts, voices, self._chance(2))
        )

    @cached_property
    def lists(self) -> list[Recording]:
        """Words that are read out one after another."""
        count = self._count(HELD_OUT_LISTED_WORDS if self.held_out else LISTED_WORDS)
        make = partial(word_lists, self.corpora / KOKORO, count, self._chance(4), held_out=self.held_out)
        return self._kept(f"lists-{self._side}.recordings", make)

    @cached_property
    def read_out(self) -> list[Recording]:
        """As `synthetic`, in many more voices."""
        make = partial(read_sentences, self.corpora / KOKORO, self._calls(READ_SENTENCES, ~self.seed), self._chance(8))
        return [] if self.held_out else self._kept("read-out.recordings", make)

    @cached_property
    def replies(self) -> list[Clip]:
        make = partial(short_replies, self.corpora / KOKORO, self._count(REPLIES), self._chance(6))
        return [] if self.held_out else self._kept("replies.clips", make)

    @cached_property
    def clips(self) -> list[Clip]:
        clips = [clip for clip in self._kept("words.clips", self._single_words) if clip.held_out == self.held_out]
        if not self.held_out:
            few = [clip for clip in clips if clip.collection in ("listen", "art4apps") and len(clip.text) <= 8]
            clips += self._kept("revoiced.clips", lambda: revoiced_clips(few, self._chance(1)))
        return clips + [clip for recording in self.recordings + self.lists for clip in recording.clips()]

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

    def theatre(self, cast: Cast, rng: np.random.Generator, device: str = "cpu") -> tuple[Director, Stage]:
        backgrounds = Backgrounds(self.household, cast.phrases, rng, device)
        generator = torch.Generator(device).manual_seed(int(rng.integers(2**31)))
        return Director(cast, self.household, rng), Stage(self.rooms, self.capsules, backgrounds, generator)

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

    def _calls(self, count: int, seed: int) -> Iterator[str]:
        script = Script(held_out=self.held_out, seed=seed)
        for number in range(self._count(count)):
            yield f"{WAKE_WORD}, {script.sentence() if number % 6 else script.pile()}"

    def _single_words(self) -> Iterator[Clip]:
        for path in sorted(self.voices.glob("training/*__*.opus")):
            word, speaker = path.stem.split("__")
            yield make_clip(word, speaker, speaker.split("-")[0], read_sound(path)[:, 0])
        for path in sorted(self.corpora.glob("speech-commands/*/*/*.wav")):
            word, speaker = command_and_speaker(path)
            if (samples := read_sound(path)[:, 0]).any():
                yield make_clip(word, f"sc-{speaker}", "sc", samples)

    def _rooms(self) -> Iterator[Room]:
        rng, places = self._chance(5), rooms.measured_places(self.corpora, held_out=self.held_out)
        yield from rooms.measured(self._count(200 if self.held_out else 3600), places, rng) if places else ()
        simulated = list(rooms.simulated(self._count(40 if self.held_out else 120), rng))
        yield from simulated * (2 if self.held_out else 12)  # slow to make, so each counts several times
        yield from () if self.held_out else rooms.imagined(self._count(4800), rng)
