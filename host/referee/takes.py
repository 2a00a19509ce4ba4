"""Turns the sound after "three" into what the recogniser heard in it, by the best route the microphones allow."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from audio import separation
from audio.bursts import find_bursts
from audio.ctc import spot
from audio.files import RATE, Samples, resample
from audio.phones import FRAME, SCENES, Hearing, PhoneRecogniser
from grammars.data import load

Route = Literal["mixed", "steered", "apart"]

LONGEST = int(1.9 * RATE)
MUCH_QUIETER_DB = -10  # than the loudest stretch: a murmur or a spoon, not an answer
ONLY_A_LEAK_DB = -11  # than the loudest player's microphone
# Each hearing errs in its own way, so the same sound is heard at several speeds.
SPEEDS = (1.0, 0.94, 1.06, 0.88, 1.13)
THREE = tuple(load("addressing")["last_beat_sounds"].split())


@dataclass(frozen=True)
class Takes:
    together: list[Hearing]  # of all the voices at once
    singly: list[list[Hearing]]  # of each voice, as far as it can be had alone
    route: Route


class TakeMaker:
    def __init__(self, recogniser: PhoneRecogniser) -> None:
        self._recogniser = recogniser

    def takes(
        self, clips: Sequence[Samples], players: int, seats: Sequence[Samples] = (), count_ends: float = 0.0
    ) -> Takes | Literal["silence", "lone"]:
        if len(clips) > 1:
            return self._one_clip_each(clips, count_ends)
        channels = clips[0].shape[1]
        alone = [seat for seat in seats if seat.shape[1] == channels and len(seat) > RATE // 4]
        useful = separation.distinct_channels(clips[0])
        words = self._words_in(clips[0][:, useful], count_ends) if useful else None
        if words is None:
            return "silence"
        if len(useful) == 1 or players == 1:
            return Takes(self._hear(_loudest(words), speeds=len(SPEEDS)), [], "mixed")
        if separation.is_a_microphone_each(words):
            return self._one_channel_each(words, players)
        together = self._hear(words[:, 0], words[:, -1], words.mean(axis=1))
        if players > 2:
            return Takes(together, [], "mixed")
        voices = separation.steered_voices(words, [seat[:, useful] for seat in alone])
        return Takes(together, [self._hear(voice, speeds=2) for voice in voices], "steered")

    def _one_clip_each(self, clips: Sequence[Samples], count_ends: float) -> Takes | Literal["silence", "lone"]:
        found = [words for clip in clips if (words := self._words_in(clip, count_ends)) is not None]
        if len(found) < len(clips):
            return "lone" if found else "silence"
        return Takes([], [self._hear(_loudest(words)) for words in found], "apart")

    def _one_channel_each(self, words: Samples, players: int) -> Takes | Literal["lone"]:
        levels = 10 * np.log10(np.square(words).sum(axis=0) + 1e-12)
        nearest = np.sort(np.argsort(-levels)[:players])
        if len(nearest) < players:
            return Takes(self._hear(words.mean(axis=1)), [], "mixed")
        if levels[nearest].min() - levels.max() < ONLY_A_LEAK_DB:
            return "lone"
        return Takes([], [self._hear(voice) for voice in separation.nearest_voices(words[:, nearest])], "apart")

    def _hear(self, *sounds: Samples, speeds: int = 3) -> list[Hearing]:
        return [
            self._recogniser.listen(resample(sounds[turn % len(sounds)], round(RATE * speed), RATE))
            for turn, speed in enumerate(SPEEDS[:speeds])
        ]

    def _words_in(self, clip: Samples, count_ends: float) -> Samples | None:
        """The first stretch of speech that is not the count, a laugh or a clatter."""
        after_count = int(count_ends * RATE)
        bursts = [burst for burst in find_bursts(clip) if not count_ends or burst.end > after_count + RATE // 5]
        loudest = max((burst.decibels for burst in bursts), default=0)
        for burst in sorted(bursts, key=lambda burst: burst.decibels - loudest < MUCH_QUIETER_DB)[:4]:
            start = burst.start
            if count_ends and start < after_count:
                start += self._counting_along(_loudest(clip[start : burst.end][:LONGEST]))
            words = clip[start : burst.end][:LONGEST]
            if len(words) > RATE // 4 and SCENES[self._recogniser.listen(_loudest(words)).scene.argmax()] != "nothing":
                return words
        return None

    def _counting_along(self, sound: Samples) -> int:
        """How many samples at the start are players saying "three" with the host."""
        streams = self._recogniser.listen(sound).streams
        fit, first, last = max(spot(stream, THREE) for stream in streams)
        return (last + 4) * FRAME if fit > -4 and first * FRAME < RATE // 2 else 0


def _loudest(clip: Samples) -> Samples:
    return np.ascontiguousarray(clip[:, np.square(clip).sum(axis=0).argmax()])
