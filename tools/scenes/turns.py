"""Turns with known verdicts, played by people, rooms and noises that training never heard."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from audio.samples import RATE, Samples
from grammars import words
from grammars.deck import Dealer, builtin_deck
from grammars.words.text import FUNCTION_WORDS
from host.referee.candidates import PilePrior
from tools.scenes.casting import Cast, Part
from tools.scenes.clips import READ_ALOUD, Clip
from tools.scenes.corpus import Corpus, pronounce
from tools.scenes.director import Director, Scene, Voice
from tools.scenes.performing import perform
from tools.scenes.rooms import Room
from tools.scenes.stage import Stage

TABLES: dict[str, Mapping[str, float]] = {
    "adults": {"ls": 5, "cv": 6, "learner": 1.5, "sc": 1, "listen": 1.5, "art4apps": 0.3, "an4": 0.2},
    "children": {"child": 1},
}
EVERYDAY = 3.3  # Zipf frequency
DELIBERATE = 0.085  # seconds a sound
SILENCE = 0.5
DIRECT = RATE // 400  # samples after the peak of a room's response


@dataclass(frozen=True)
class Turn:
    table: str
    microphones: str
    kind: str  # one of audio.recognition.encoder.SCENES
    said: tuple[str, ...]
    clips: list[Samples]
    seats: list[Samples]
    pile: PilePrior
    is_far: bool  # the room's ring is louder than the direct sound

    @property
    def is_match(self) -> bool:
        return self.kind in ("same", "all", "two")


def table_cast(corpus: Corpus, table: str) -> Cast:
    """Everyday words, said deliberately. Training is hard on purpose, but trials must be like a table."""
    listed = set(words.answer_vocabulary()) - FUNCTION_WORDS

    def is_like_an_answer(clip: Clip) -> bool:
        hurried = clip.collection in READ_ALOUD and clip.seconds < 0.06 + DELIBERATE * len(pronounce(clip.text) or ())
        return clip.text in listed and words.zipf(clip.text) >= EVERYDAY and not hurried

    clips = [clip for clip in corpus.clips if clip.text.count(" ") > 1 or is_like_an_answer(clip)]
    return Cast(clips, pronounce, TABLES[table], hard_misses=0.03)


def turns(corpus: Corpus, table: str, microphones: str, voices: int, count: int, draw: int) -> Iterator[Turn]:
    """`microphones` is a layout of rooms.simulated, or "apart" for one voice after another."""
    rng = np.random.default_rng([corpus.seed, draw, voices, *f"{table} {microphones}".encode()])
    director, stage = corpus.theatre(table_cast(corpus, table), rng)
    halls = corpus.rooms if microphones in ("one", "apart") else corpus.boards(microphones)
    for _ in range(count):
        here = replace(stage, rooms=[director.pick(halls)], close=0)
        yield play(director, here, table, microphones, *director.cast_answer(voices))


def play(director: Director, stage: Stage, table: str, microphones: str, parts: list[Part], kind: str) -> Turn:
    scene = director.answer(parts, kind, rough=0.03)
    voices, noise = [voice for voice in scene.voices if voice.phones], scene.signal_to_noise
    groups = [[voice] for voice in voices] if microphones == "apart" else [voices]
    seats = []
    if microphones in ("pair", "square") and director.rng.random() < 0.5:
        empty = Voice(np.zeros(0, np.float32), 0)
        for seat in range(2):
            talk = Voice(perform(director.pick(director.cast.phrases), director.rng), 0, 0, ("talk",))
            seats.append(heard(stage, [empty] * (2 + seat) + [talk], noise))
    said = tuple(part.clip.text for part in parts)
    clips = [heard(stage, group, noise) for group in groups]
    return Turn(table, microphones, kind, said, clips, seats, _pile_for(said, director.rng), _is_far(stage.rooms[0]))


def _is_far(room: Room) -> bool:
    energy = np.square(room[0, 0])
    return bool(2 * energy[: energy.argmax() + DIRECT].sum() < energy.sum())


def heard(stage: Stage, voices: list[Voice], signal_to_noise: float) -> Samples:
    """With the room's own sound before and after."""
    late = [replace(voice, start=voice.start + SILENCE) for voice in voices]
    return stage.render(Scene(late, "", signal_to_noise), int((max(voice.end for voice in late) + SILENCE) * RATE))


def _pile_for(said: tuple[str, ...], rng: np.random.Generator) -> PilePrior:
    """A real pile's prior, in which the words said take the places of words that it might have drawn.

    The recorded words are not answers to any pile. One pile in eight is left alone, because tables are less
    predictable than any prior.
    """
    (cards,) = Dealer(builtin_deck(), random.Random(int(rng.integers(2**31)))).piles([2], rung=2)
    chances = words.answer_prior(cards).astype(np.float64)
    if rng.random() > 1 / 8:
        for text in sorted(set(said)):
            here, there = words.answer_vocabulary().index(text), rng.choice(len(chances), p=chances / chances.sum())
            chances[[here, there]] = chances[[there, here]]
    return PilePrior(chances, ())
