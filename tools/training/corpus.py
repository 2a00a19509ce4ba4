"""Gathers everything that training listens to. Each piece is kept in the work folder and made only once."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from grammars import words
from grammars.commands import MOMENTS, phrases
from tools.training import recordings, synthesis
from tools.training.casting import Cast, Phones
from tools.training.clips import Clip, is_held_out_word, kept
from tools.training.rooms import rooms
from tools.training.scenes import Director, Stage

Synthesiser = Callable[[list[str], np.random.Generator], Iterator[Clip]]
EVERYDAY = 3.5  # Zipf frequency
LAUGHS = [" ".join([sound] * times) for sound in ("ha", "hah", "hee", "heh", "ho") for times in (3, 4, 5)]


def pronounce(word: str) -> Phones | None:
    return ("AH",) if word == "a" else next(iter(words.all_pronunciations().get(word, ())), None)


def _recorded_words(recorded: list[Clip], count: int, rng: np.random.Generator) -> list[str]:
    """Words that real people say in the recordings, so that those have a second voice to match."""
    texts = sorted({clip.text for clip in recorded if clip.text.isalpha() and not is_held_out_word(clip.text)})
    chance = np.array([len(text) ** -2.0 for text in texts])
    return [str(text) for text in rng.choice(texts, count, False, chance / chance.sum())]


def _likely_answers(count: int, rng: np.random.Generator) -> list[str]:
    chance = words.answer_prior(()).astype(np.float64) ** 0.8
    drawn = map(str, rng.choice(words.answer_vocabulary(), count, True, chance / chance.sum()))
    article = rng.choice(["", "the ", "a "], count, p=[0.92, 0.03, 0.05])
    return [
        ("an " if lead == "a " and text[0] in "aeiou" else lead) + text
        for lead, text in zip(article, drawn, strict=True)
    ]


def _commands(count: int, rng: np.random.Generator) -> list[str]:
    known = [text for moment in sorted(MOMENTS) for text in phrases(moment, woke=True)[:60] if len(text.split()) <= 3]
    return [("computer, " if rng.random() < 0.3 else "") + text for text in rng.choice(known, count)]


def recipe(voices: Path, work: Path, seed: int) -> dict[str, Callable[[], Iterator[Clip]]]:
    """How to make each set of clips, by file name."""
    recorded = kept(work / "words.clips", lambda: recordings.single_words(voices))
    read = kept(work / "read.clips", lambda: recordings.read_speech(voices, held_out=False))

    def spoken(by: Synthesiser, texts: Callable[[np.random.Generator], list[str]], draw: int) -> Iterator[Clip]:
        rng = np.random.default_rng([seed, draw])
        return by(texts(rng), rng)

    def revoiced(clips: Callable[[], list[Clip]], draw: int) -> Iterator[Clip]:
        return synthesis.revoiced(clips(), np.random.default_rng([seed, draw]))

    def stored(pattern: str) -> list[Clip]:
        return [clip for path in sorted(work.glob(f"{pattern}.clips")) for clip in kept(path, list)]

    def cut_words() -> list[Clip]:
        return [clip for clip in read if " " not in clip.text]

    return {
        "flite-0": partial(spoken, synthesis.flite, partial(_recorded_words, recorded, 2500), 1),
        "revoiced-0": partial(revoiced, lambda: [clip for clip in recorded if not clip.held_out], 2),
        "piper-0": partial(spoken, synthesis.piper, partial(_recorded_words, recorded, 2500), 3),
        "revoiced-read": partial(revoiced, cut_words, 4),
        "flite-commands": partial(spoken, synthesis.flite, partial(_commands, 900), 5),
        "piper-commands": partial(spoken, synthesis.piper, partial(_commands, 600), 6),
        "piper-1": partial(spoken, synthesis.piper, partial(_likely_answers, 3000), 7),
        "flite-1": partial(spoken, synthesis.flite, partial(_likely_answers, 2000), 8),
        "revoiced-piper": partial(revoiced, partial(stored, "piper-*"), 9),
        "revoiced-1": partial(revoiced, lambda: [clip for clip in recorded if len(clip.text) <= 7], 10),
        "revoiced-read-1": partial(revoiced, lambda: cut_words() * 2, 11),
        "revoiced-strangers": partial(revoiced, lambda: [clip for clip in recorded if clip.collection == "sc"] * 4, 12),
    }


def _laughter(rng: np.random.Generator) -> Iterator[Clip]:
    for by in (synthesis.piper, synthesis.flite):
        yield from synthesis.revoiced(list(by(LAUGHS * 2, rng)) * 2, rng)


class Corpus:
    """Voices, laughter, rooms and noises, from which scenes are drawn."""

    def __init__(self, cast: Cast, voices: Path, work: Path, seed: int) -> None:
        self.cast = cast
        self.laughs = kept(work / "laughter.pickle", lambda: _laughter(np.random.default_rng([seed, 20])))
        self.rooms = kept(work / "rooms.pickle", lambda: rooms(300, np.random.default_rng([seed, 21])))
        self.noises = list(recordings.noises(voices))

    def theatre(self, rng: np.random.Generator) -> tuple[Director, Stage]:
        return Director(self.cast, self.laughs, rng), Stage(self.rooms, self.noises, self.cast.phrases, rng)


def for_training(voices: Path, work: Path, seed: int) -> Corpus:
    for name, make in recipe(voices, work, seed).items():
        kept(work / f"{name}.clips", make)
    clips = [clip for path in sorted(work.glob("*.clips")) for clip in kept(path, list) if not clip.held_out]
    return Corpus(Cast(clips, pronounce, hard_misses=0.3), voices, work, seed)


def for_calibration(voices: Path, work: Path, seed: int) -> Corpus:
    """Everyday words that real people said on their own, and talk.

    Training is hard on purpose. Calibration must be like a table, or the host would ask far too often.
    """

    def gather() -> Iterator[Clip]:
        said = [
            clip
            for clip in recordings.single_words(voices)
            if clip.held_out and clip.collection != "pv" and words.zipf(clip.text) >= EVERYDAY
        ]
        yield from said
        yield from synthesis.revoiced(said * 2, np.random.default_rng([seed, 22]))
        yield from (clip for clip in recordings.read_speech(voices, held_out=True) if " " in clip.text)

    return Corpus(Cast(kept(work / "held-out.pickle", gather), pronounce, hard_misses=0.05), voices, work, seed)
