"""The phoneme recogniser as a recogniser of commands: cheap enough to run on all talk."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from audio.recognition import ctc
from audio.recognition.phones import FRAME, FRAMES_PER_SECOND, PhoneRecogniser
from audio.recognition.recognisers import Expected, Spot
from audio.samples import RATE, Samples, resample

Phones = tuple[str, ...]
Pronounce = Callable[[str], Sequence[Phones]]

WINDOW, OVERLAP = 60, 20  # frames; the recogniser was trained on short windows
WORD_TAIL = 3  # frames
GUESSES = 3
VOICES = 2
# Each hearing errs in its own way, so a clip under so many seconds is also heard at these speeds.
SPEEDS, SHORT = (0.91, 1.1), 1.6
SCRAPS = 0.6  # a stream with less than this share of the fullest one's sounds is no voice


class Spotter:
    def __init__(self, pronounce: Pronounce, recogniser: PhoneRecogniser | None = None) -> None:
        self._recogniser = recogniser or PhoneRecogniser()
        self._pronounce = pronounce
        self._window = lru_cache(maxsize=12)(self._hear)  # a clip is searched for several words, and as it grows
        self._phrases = lru_cache(maxsize=8)(self._compile)

    def listen(self, samples: Samples, expected: Expected) -> "PhoneOpinion":
        first = self._streams(samples)
        if expected.wake_word:
            # Beside a loud wake word a soft command is taken for noise, so the rest is also heard by itself.
            after = self._find(first, expected.wake_word)[2] + 1
            hearings = [[*first[:, after:], *self._streams(samples[(after + WORD_TAIL) * FRAME :])]]
        else:
            speeds = SPEEDS if len(samples) < SHORT * RATE else ()
            hearings = [[*first], *([*self._streams(resample(samples, round(RATE * speed), RATE))] for speed in speeds)]
        return PhoneOpinion(list(map(_voices, hearings)), self._phrases(expected.phrases), self._compile)

    def hear_ahead(self, samples: Samples, wake_word: str) -> None:
        """Hear the windows of a clip that is still growing which are already whole, so that `listen` need not."""
        whole = self._whole_windows(samples)
        if wake_word and len(whole):
            after = self._find(self._streams(whole), wake_word)[2] + 1
            if len(rest := self._whole_windows(samples[(after + WORD_TAIL) * FRAME :])):
                self._streams(rest)
        elif len(whole):
            self._streams(whole)

    def _whole_windows(self, samples: Samples) -> Samples:
        return samples[: max(range(WINDOW * FRAME, len(samples), (WINDOW - OVERLAP) * FRAME), default=0)]

    def spot(self, samples: Samples, word: str) -> Spot | None:
        fit, first, last = self._find(self._streams(samples), word)
        return Spot(first / FRAMES_PER_SECOND, (last + 1) / FRAMES_PER_SECOND, fit)

    def _find(self, streams: ctc.Scores, word: str) -> tuple[float, int, int]:
        found = (ctc.spot(stream, phones) for stream in streams for phones in self._pronounce(word))
        return max(found, default=(ctc.IMPOSSIBLE, 0, 0))

    def _streams(self, samples: Samples) -> ctc.Scores:
        """Overlapping windows, joined where each has heard what lies on both sides."""
        starts = range(0, max(len(samples) - OVERLAP * FRAME, 1), (WINDOW - OVERLAP) * FRAME)
        pieces = []
        for start in starts:
            streams = self._window(samples[start : start + WINDOW * FRAME].astype(np.float32).tobytes())
            first = OVERLAP // 2 if start else 0
            pieces.append(streams[:VOICES, first : None if start == starts[-1] else WINDOW - OVERLAP // 2])
        return np.concatenate(pieces, axis=1)

    def _hear(self, window: bytes) -> ctc.Scores:
        return self._recogniser.listen(np.frombuffer(window, np.float32)).streams

    def _compile(self, texts: Sequence[str]) -> "_Phrases":
        return _Phrases(texts, self._pronounce)


def _voices(streams: Sequence[ctc.Scores]) -> list[ctc.Scores]:
    heard = [stream for stream in streams if len(stream)]
    sounds = [len(ctc.best_path(stream)) for stream in heard]
    return [stream for stream, count in zip(heard, sounds, strict=True) if count >= SCRAPS * max(sounds)]


class _Phrases:
    """Texts with all their pronunciations."""

    def __init__(self, texts: Sequence[str], pronounce: Pronounce) -> None:
        self.texts = texts
        ways = [(number, phones) for number, text in enumerate(texts) for phones in pronounce(text) or [()]]
        self._owners = np.array([number for number, _ in ways], np.intp)
        self._set = ctc.PhraseSet([phones for _, phones in ways])

    def fit(self, stream: ctc.Scores) -> np.ndarray:
        free = ctc.PhraseSet([ctc.best_path(stream)]).score(stream)[0]
        fits = np.full(len(self.texts), ctc.IMPOSSIBLE)
        np.maximum.at(fits, self._owners, self._set.score(stream) - free)
        return np.asarray(np.minimum(fits, 0))


class PhoneOpinion:
    """In each hearing, a text fits as well as it fits any one voice."""

    def __init__(
        self, hearings: Sequence[Sequence[ctc.Scores]], phrases: _Phrases, compile: Callable[[Sequence[str]], _Phrases]
    ) -> None:
        self._hearings, self._compile = hearings, compile
        best = np.argsort(-self._best_fits(phrases), kind="stable")[:GUESSES]
        self.guesses = [phrases.texts[number] for number in best]

    def fit(self, texts: Sequence[str]) -> list[float]:
        return list(map(float, self._best_fits(self._compile(texts))))

    def _best_fits(self, phrases: _Phrases) -> np.ndarray:
        fits = [np.max([phrases.fit(voice) for voice in voices], axis=0) for voices in self._hearings]
        return np.asarray(np.mean(fits, axis=0))
