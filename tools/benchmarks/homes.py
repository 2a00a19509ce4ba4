"""Scenes in a home, mixed from a folder of recordings. docs/hearing.md describes the folder and the method."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import permutations
from pathlib import Path
from typing import TypeVar

import numpy as np

from audio.detection.bursts import find_bursts
from audio.files import read_sound
from audio.samples import RATE, trimmed

LOUDEST_SPAN = 2048  # samples, over which a sound's level is taken
FEWEST_TURNS = 6  # different matches, and misses, that an evening's people must have between them


Option = TypeVar("Option")


class FolderError(ValueError):
    pass


def level(sound: np.ndarray) -> float:
    spans = np.pad(sound, (0, -len(sound) % LOUDEST_SPAN)).reshape(-1, LOUDEST_SPAN)
    return float(np.sqrt(np.square(spans).mean(axis=1).max())) + 1e-9


@cache
def _voice(path: Path) -> np.ndarray:
    """From where the word begins, even in a recording with hiss before it: a count must keep its beat."""
    sound = read_sound(path)[:, :1]
    spoken = trimmed(sound[next((burst.start for burst in find_bursts(sound)), 0) :, 0])
    return spoken / level(spoken)


def convolved(sound: np.ndarray, response: np.ndarray) -> np.ndarray:
    size = len(sound) + len(response)
    return np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(response, size), size)


class Home:
    def __init__(self, folder: Path, seed: int) -> None:
        self.folder, self.rng = folder, np.random.default_rng(seed)
        self._rooms, self._noises = ([read_sound(one, 3600) for one in self._files(p)] for p in ("rooms", "noise"))

    def _files(self, part: str) -> list[Path]:
        if not (files := sorted((self.folder / part).glob("*.*"))):
            raise FolderError(f"{self.folder / part} has no recordings; docs/hearing.md describes the folder")
        return files

    def pick(self, options: Iterable[Option]) -> Option:
        return list(options)[self.rng.integers(len(options))]

    def takes(self, part: str, group: str = "") -> dict[str, dict[str, Path]]:
        """word: speaker: file, for speakers whose names begin with `group`."""
        found: dict[str, dict[str, Path]] = defaultdict(dict)
        for path in sorted((self.folder / part).glob(f"*__{group}*.*")):
            word, speaker = path.stem.split("__", 1)
            found[word][speaker] = path
        return found

    @property
    def groups(self) -> list[str]:
        """What stands before the hyphen in the speakers' names."""
        return sorted({path.stem.partition("__")[2].split("-")[0] for path in self._files("answers")})

    def listed_piles(self) -> list[tuple[tuple[str, ...], list[str]]]:
        if not (listing := self.folder / "piles.tsv").is_file():
            raise FolderError(f"there is no {listing}; docs/hearing.md describes the folder")
        rows = (line.partition("\t") for line in listing.read_text(encoding="utf-8-sig").splitlines() if line.strip())
        return [(tuple(map(str.strip, cards.split(","))), words.split()) for cards, _, words in rows]

    def turns(self, group, count):
        """Cards, and two people's words and files. Every other turn is a match; one pile in ten does not fit."""
        takes, rows = self.takes("answers", group), self.listed_piles()
        piles = [(cards, [word for word in words if len(takes[word]) > 1]) for cards, words in rows]
        piles = [pile for pile in piles if len(pile[1]) > 1]
        for turn in range(count if piles else 0):
            cards, answers = self.pick(piles)
            cards = self.pick(rows)[0] if self.rng.random() < 0.1 else cards
            first, other = self.rng.permutation(answers)[:2]
            second, speaker = other if turn % 2 else first, self.pick(takes[first])
            partner = self.pick([name for name in takes[second] if name != speaker])
            yield cards, (first, second), (takes[first][speaker], takes[second][partner])

    def evening(self, group, count):
        """Turns of the same four people: cards, whether they match, and a file for each of two seats."""
        takes, rows = self.takes("answers", group), self.listed_piles()
        voices = [speaker for said in takes.values() for speaker in said]  # who has more words is drawn more often
        for _ in range(10_000):
            four, turns = list(dict.fromkeys(self.rng.permutation(voices).tolist()))[:4], ([], [])
            for cards, words in rows:
                said = [(word, seat) for word in words for seat, one in enumerate(four) if one in takes[word]]
                for (first, seat), (second, other) in permutations(said, 2):
                    if seat != other:
                        paths = {seat: takes[first][four[seat]], other: takes[second][four[other]]}
                        turns[first == second].append((cards, first == second, paths))
            if min(map(len, turns)) >= FEWEST_TURNS:
                return [self.pick(self.pick(turns)) for _ in range(count)]
        return []

    def piles(self, count):
        """Two or three cards, and the files in which one person says them after the wake word."""
        calls, readers = self.takes("commands")["computer"], defaultdict(dict)
        for word, speakers in (self.takes("answers") | self.takes("cards")).items():
            for speaker, path in speakers.items():
                readers[speaker][word] = path
        readers = [said for said in readers.values() if len(said) > 5]
        for _ in range(count if calls and readers else 0):
            said = self.pick(readers)
            cards = self.rng.permutation(sorted(said.keys() - {"and"}))[: self.pick([2, 2, 3])].tolist()
            joiner = ["and"] * ("and" in said and self.rng.random() < 0.7)
            yield cards, [self.pick(calls.values()), *(said[word] for word in [*cards[:-1], *joiner, cards[-1]])]

    def spoken(self, paths: Iterable[Path]) -> np.ndarray:
        """One after another, with pauses of up to 0.3 s."""
        return np.concatenate([np.pad(_voice(path), (0, self.rng.integers(RATE // 20, RATE // 3))) for path in paths])

    def room(self) -> np.ndarray:
        return self.pick(self._rooms)

    def noise(self) -> np.ndarray:
        return self.pick(self._noises)[:, 0]

    def heard(self, room, voices, signal_to_noise):
        """[frames, 1]: `voices` maps seats to sounds, which begin within about 0.1 s of each other."""
        sound = np.zeros(max(map(len, voices.values())) + 2 * RATE)
        for seat, voice in voices.items():
            start = round((0.6 + np.clip(self.rng.normal(0, 0.06), -0.12, 0.12)) * RATE)
            wet = convolved(voice, room[:RATE, seat % room.shape[1]])[: len(sound) - start]
            sound[start : start + len(wet)] += wet * 10 ** (self.rng.uniform(-2.5, 2.5) / 20)
        noise = self.noise()
        noise = noise.take(np.arange(len(sound)) + self.rng.integers(len(noise)), mode="wrap")
        sound += noise * level(sound) / level(noise) * 10 ** (-self.rng.uniform(*signal_to_noise) / 20)
        return (sound * 0.5 / np.abs(sound).max()).astype(np.float32)[:, None]
