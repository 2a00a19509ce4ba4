"""Turns the sound after "three" into what the recogniser heard in it, by the best route the microphones allow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Literal

import numpy as np

from audio.cleaning import separation
from audio.cleaning.colour import evened
from audio.cleaning.wiring import wiring_of
from audio.detection.bursts import find_bursts
from audio.recognition.ctc import Scores, spot
from audio.recognition.decoder import Decoder
from audio.recognition.encoder import FRAME, SCENES, Encoder, Hearing
from audio.samples import RATE, Samples, resample
from grammars.language import load
from grammars.words import answer_vocabulary

Route = Literal["mixed", "steered", "apart"]

LONGEST = int(1.9 * RATE)
MUCH_QUIETER_DB = -10  # than the loudest stretch: a murmur or a spoon, not an answer
ONLY_A_LEAK_DB = -11  # than the loudest player's microphone
# Each hearing errs in its own way, so the same sound is heard at several speeds, and mostly with its colour evened.
SPEEDS = (1.0, 0.94, 1.06, 0.89)
THREE = tuple(load("addressing")["last_beat_sounds"].split())


@dataclass(frozen=True)
class Takes:
    together: list[Hearing]  # of all the voices at once
    singly: list[list[Hearing]]  # of each voice, as far as it can be had alone
    route: Route
    written: Sequence[Scores] = ()  # for voices that are apart: how well the decoder finds each answer to fit
    ended: float = 0.0  # seconds into the clip, for voices at once


class TakeMaker:
    def __init__(self, encoder: Encoder, decoder: Decoder | None = None) -> None:
        self._encoder, self._decoder = encoder, decoder

    def takes(
        self,
        clips: Sequence[Samples],
        players: int,
        seats: Sequence[Samples] = (),
        count_ends: float = 0.0,
        *,
        by_seat: bool = False,
    ) -> Takes | Literal["silence", "lone"]:
        if len(clips) > 1:
            return self._one_clip_each([wiring_of(clip).applied(clip) for clip in clips], count_ends)
        channels = clips[0].shape[1]
        alone = [seat for seat in seats if seat.shape[1] == channels and len(seat) > RATE // 4]
        wiring = wiring_of(clips[0], by_seat=by_seat)
        sound = wiring.applied(clips[0])
        span = self._words_in(sound, count_ends)
        if span is None:
            return "silence"
        takes = self._at_once(sound[span], players, list(map(wiring.applied, alone)), wiring.a_microphone_each)
        return takes if isinstance(takes, str) else replace(takes, ended=span.stop / RATE)

    def _at_once(self, words: Samples, players: int, seats: Sequence[Samples], own: bool) -> Takes | Literal["lone"]:
        if words.shape[1] == 1 or players == 1:
            return Takes(self._hear(_loudest(words), speeds=len(SPEEDS)), [], "mixed")
        if own:
            return self._one_channel_each(words, players)
        together = self._hear(words[:, 0], words[:, -1], words.mean(axis=1))
        if players > 2:
            return Takes(together, [], "mixed")
        voices = separation.steered_voices(words, seats)
        return Takes(together, [self._hear(voice, speeds=2) for voice in voices], "steered")

    def _one_clip_each(self, clips: Sequence[Samples], count_ends: float) -> Takes | Literal["silence", "lone"]:
        found = [clip[span] for clip in clips if (span := self._words_in(clip, count_ends))]
        if len(found) < len(clips):
            return "lone" if found else "silence"
        return self._apart([_loudest(words) for words in found])

    def _one_channel_each(self, words: Samples, players: int) -> Takes | Literal["lone"]:
        levels = 10 * np.log10(np.square(words).sum(axis=0) + 1e-12)
        nearest = np.sort(np.argsort(-levels)[:players])
        if len(nearest) < players:
            return Takes(self._hear(words.mean(axis=1)), [], "mixed")
        if levels[nearest].min() - levels.max() < ONLY_A_LEAK_DB:
            return "lone"
        return self._apart(separation.nearest_voices(words[:, nearest]))

    def _apart(self, voices: Sequence[Samples]) -> Takes:
        """The decoder writes down only one voice, but errs in other ways than the phonemes do."""
        singly, decoder = [self._hear(voice) for voice in voices], self._decoder
        written = [decoder.word_fits(hearings[1], answer_vocabulary()) for hearings in singly] if decoder else []
        return Takes([], singly, "apart", written)

    def _hear(self, *sounds: Samples, speeds: int = 3) -> list[Hearing]:
        played = (resample(sound, round(RATE * speed), RATE) for sound, speed in zip(cycle(sounds), SPEEDS[:speeds]))
        return [self._encoder.listen(sound if turn == 1 else evened(sound)) for turn, sound in enumerate(played)]

    def _words_in(self, clip: Samples, count_ends: float) -> slice | None:
        """The first stretch of speech that is not the count, a laugh or a clatter."""
        after_count = int(count_ends * RATE)
        bursts = [burst for burst in find_bursts(clip) if not count_ends or burst.end > after_count + RATE // 5]
        loudest = max((burst.decibels for burst in bursts), default=0)
        for burst in sorted(bursts, key=lambda burst: burst.decibels - loudest < MUCH_QUIETER_DB)[:4]:
            start = burst.start
            if count_ends and start < after_count:
                start += self._counting_along(_loudest(clip[start : burst.end][:LONGEST]))
            words = clip[start : burst.end][:LONGEST]
            if len(words) > RATE // 4 and SCENES[self._encoder.listen(_loudest(words)).scene.argmax()] != "nothing":
                return slice(start, start + len(words))
        return None

    def _counting_along(self, sound: Samples) -> int:
        """How many samples at the start are players saying "three" with the host."""
        streams = self._encoder.listen(sound).streams
        fit, first, last = max(spot(stream, THREE) for stream in streams)
        return (last + 4) * FRAME if fit > -4 and first * FRAME < RATE // 2 else 0


def _loudest(clip: Samples) -> Samples:
    return np.ascontiguousarray(clip[:, np.square(clip).sum(axis=0).argmax()])
