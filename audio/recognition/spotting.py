"""The encoder's phonemes as a recogniser of commands: cheap enough to run on all talk."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from audio.recognition import ctc
from audio.recognition.encoder import FRAMES_PER_SECOND, Encoder
from audio.recognition.recognisers import Expected, Spot
from audio.samples import Samples

Phones = tuple[str, ...]
Pronounce = Callable[[str], Sequence[Phones]]

GUESSES = 3
VOICES = 2
SCRAPS = 0.6  # a stream with less than this share of the fullest one's sounds is no voice


class Spotter:
    def __init__(self, pronounce: Pronounce) -> None:
        self._encoder, self._pronounce = Encoder(), pronounce
        self._phrases = lru_cache(maxsize=8)(self._compile)

    def listen(self, samples: Samples, expected: Expected) -> "PhoneOpinion":
        streams = self._streams(samples)
        after = self._find(streams, expected.wake_word)[2] + 1 if expected.wake_word else 0
        voices = _voices(streams[:, min(after, streams.shape[1] - 1) :])
        return PhoneOpinion(voices, self._phrases(expected.phrases), self._compile)

    def spot(self, samples: Samples, word: str, after: float = 0.0) -> Spot | None:
        """Times count from `after` seconds into the clip."""
        fit, first, last = self._find(self._streams(samples)[:, round(after * FRAMES_PER_SECOND) :], word)
        return Spot(first / FRAMES_PER_SECOND, (last + 1) / FRAMES_PER_SECOND, fit)

    def _find(self, streams: ctc.Scores, word: str) -> tuple[float, int, int]:
        found = (ctc.spot(stream, phones) for stream in streams for phones in self._pronounce(word))
        return max(found, default=(ctc.IMPOSSIBLE, 0, 0))

    def _streams(self, samples: Samples) -> ctc.Scores:
        return self._encoder.listen(samples).streams[:VOICES]

    def _compile(self, texts: Sequence[str]) -> "_Phrases":
        return _Phrases(texts, self._pronounce)


def _voices(streams: ctc.Scores) -> list[ctc.Scores]:
    sounds = [len(ctc.best_path(stream)) for stream in streams]
    return [stream for stream, count in zip(streams, sounds, strict=True) if count >= SCRAPS * max(sounds)]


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
    """A text fits as well as it fits any one voice."""

    def __init__(
        self, voices: Sequence[ctc.Scores], phrases: _Phrases, compile: Callable[[Sequence[str]], _Phrases]
    ) -> None:
        self._voices, self._compile = voices, compile
        best = np.argsort(-self._best_fits(phrases), kind="stable")[:GUESSES]
        self.guesses = [phrases.texts[number] for number in best]

    @property
    def blur(self) -> float:
        """How unsure it is of the first voice's sounds: the entropy of all the frames, in nats."""
        return float(-(np.exp(self._voices[0]) * self._voices[0]).sum())

    def fit(self, texts: Sequence[str]) -> list[float]:
        return list(map(float, self._best_fits(self._compile(texts))))

    def _best_fits(self, phrases: _Phrases) -> np.ndarray:
        return np.asarray(np.max([phrases.fit(voice) for voice in self._voices], axis=0))
