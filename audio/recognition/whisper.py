"""Whisper on short windows: it writes down open speech, and scores given phrases."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from audio.recognition.cores import recognition_threads
from audio.recognition.mel import log_mel
from audio.recognition.models import ModelError
from audio.recognition.recognisers import Expected, Spot
from audio.samples import RATE, Samples

# The window fits the clip, and the cost falls with it. With no silence after the words, Whisper repeats itself.
WINDOW_SECONDS, SILENCE_AFTER = 10, 1.5
_WORD_WINDOW, _WORD_LEAD = 2 * RATE, RATE // 5
_OF_SEVERAL_TOKENS = -2.5  # roughly what the rest of a word costs once its first token is known
BEAM = 4
TOKENS_A_SECOND = 6
MOST_HINT_TOKENS = 48
LETTERS_A_SECOND = 13


class Whisper:
    def __init__(self, folder: Path) -> None:
        try:
            threads = recognition_threads()
            self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=threads)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # neither library raises anything narrower
            raise ModelError(f"The Whisper speech model in {folder} is damaged. Run: tablehost setup") from error
        self._start = self._special("startoftranscript", *("en", "transcribe") * self._model.is_multilingual)
        # Without digits numbers are spelt as the phrases spell them; without these marks the beam holds other words.
        self._suppressed = [-1] + [
            token
            for token in range(*self._special("endoftext"))
            if re.search(r"[0-9!?&]|\.\.|--", self._tokenizer.id_to_token(token) or "")
        ]
        self._openings = lru_cache(maxsize=1)(self._first_tokens)

    def listen(self, samples: Samples, expected: Expected) -> "WhisperOpinion":
        lead = _written(expected.wake_word, ",") if expected.wake_word else ""
        return WhisperOpinion(self, self._encode(samples), self._context(expected.hints), lead, len(samples) / RATE)

    def spot(self, samples: Samples, word: str) -> Spot:
        """Whisper tells only whether the clip opens with the word."""
        tokens = self.tokens(_written(word, ""))
        hints = [word] if len(tokens) > 1 else []  # a hint makes Whisper hear it anywhere, so only a rare word gets one
        [chances] = self.token_scores(self._encode(samples), self._context(hints), [tokens])
        return Spot(0.0, min(len(word) / LETTERS_A_SECOND, len(samples) / RATE), float(chances.sum()))

    def tokens(self, text: str) -> list[int]:
        # A name such as "<|en|>" must stay text.
        return list(self._tokenizer.encode(text.replace("<|", ""), add_special_tokens=False).ids)

    def generate(self, sound: Any, context: list[int], lead: list[int], most: int) -> list[tuple[str, float]]:
        """The likeliest texts that begin with `lead`, each with its log-probability."""
        prompt = context + self._special("notimestamps") + lead
        [result] = self._model.generate(
            sound,
            [prompt],
            beam_size=BEAM,
            num_hypotheses=BEAM,
            length_penalty=0,
            max_length=max(len(prompt) + most, 2 * most),  # the library spends at most half of it on new tokens
            suppress_tokens=self._suppressed,
            suppress_blank=False,
            return_scores=True,
        )
        return list(zip(map(self._tokenizer.decode, result.sequences_ids), result.scores, strict=True))

    def token_scores(self, sound: Any, context: list[int], texts: list[list[int]]) -> list[np.ndarray]:
        """The log-probability of every token of each text."""
        copies = ctranslate2.StorageView.from_array(np.repeat(np.asarray(sound), len(texts), axis=0))
        results = self._model.align(copies, context, texts, 2 * sound.shape[1], median_filter_width=1)
        return [np.log(np.maximum(result.text_token_probs, 1e-12)) for result in results]

    def word_fits(self, samples: Samples, words: tuple[str, ...]) -> np.ndarray:
        """For each of many words, about the log-probability that the clip is that word. It takes one decoder step."""
        prompt = self._start + self._special("notimestamps")
        sound = self._encode(np.pad(samples, (_WORD_LEAD, 0)), _WORD_WINDOW)
        [result] = self._model.generate(
            sound, [prompt], beam_size=1, max_length=len(prompt) + 1, return_logits_vocab=True, suppress_tokens=[]
        )
        logits = np.asarray(result.logits[0][0], np.float64).ravel()
        tokens, costs = self._openings(words)
        return np.asarray(np.logaddexp.reduce(logits[tokens] + costs, axis=1) - np.logaddexp.reduce(logits))

    def _first_tokens(self, words: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
        """[words, 2]: in lower case and capitalised."""
        forms = [[self.tokens(f" {word}"), self.tokens(_written(word, ""))] for word in words]
        costs = [[_OF_SEVERAL_TOKENS * (len(tokens) > 1) for tokens in both] for both in forms]
        return np.array([[tokens[0] for tokens in both] for both in forms]), np.array(costs)

    def _encode(self, samples: Samples, length: int = 0) -> Any:
        fitting = min(math.ceil(len(samples) / RATE + SILENCE_AFTER), WINDOW_SECONDS) * RATE
        window = np.zeros(length or fitting, np.float32)
        kept = samples[: len(window)]
        window[: len(kept)] = kept * (0.5 / np.abs(kept).max(initial=1e-4))
        return self._model.encode(ctranslate2.StorageView.from_array(log_mel(window)[None]))

    def _context(self, hints: Sequence[str]) -> list[int]:
        if not hints:
            return self._start
        return self._special("startofprev") + self.tokens(_written(", ".join(hints)))[:MOST_HINT_TOKENS] + self._start

    def _special(self, *names: str) -> list[int]:
        return list(self._tokenizer.encode("".join(f"<|{name}|>" for name in names), add_special_tokens=False).ids)


class WhisperOpinion:
    def __init__(self, whisper: Whisper, sound: Any, context: list[int], lead: str, seconds: float) -> None:
        self._whisper, self._sound, self._context = whisper, sound, context
        self._lead = whisper.tokens(lead)
        self._scores: dict[str, float] = {}
        self.guesses: list[str] = []
        for written, score in whisper.generate(sound, context, self._lead, 4 + round(seconds * TOKENS_A_SECOND)):
            text = said_once(written.removeprefix(lead), lead)
            if _plain(text) not in self._scores:
                self.guesses.append(text)
            self._scores[_plain(text)] = np.logaddexp(self._scores.get(_plain(text), -np.inf), score)
        self._best = max(self._scores.values())

    def fit(self, texts: Sequence[str]) -> list[float]:
        if new := [text for text in texts if _plain(text) not in self._scores]:
            tokens = [self._lead + self._whisper.tokens(f" {text}." if self._lead else _written(text)) for text in new]
            for text, scores in zip(new, self._whisper.token_scores(self._sound, self._context, tokens), strict=True):
                self._scores[_plain(text)] = scores[len(self._lead) :].sum()
        return [min(0.0, float(self._scores[_plain(text)] - self._best)) for text in texts]


def said_once(text: str, lead: str = "") -> str:
    """Drop the echoes with which Whisper fills a short window: "Red and blue. Red and blue. Red" is "Red and blue"."""
    words = text.split()
    plain, opening = [_plain(word) for word in words], _plain(lead).split()
    for size in range(1, len(words)):
        cycle = (opening if plain[size : size + 1] == opening[:1] else []) + plain[:size]
        again = all(word == cycle[index % len(cycle)] for index, word in enumerate(plain[size:]))
        # People repeat words too ("streak, streak"), but seldom a whole sentence, or more than twice.
        if again and (words[size - 1].endswith(".") or len(words) >= 3 * size):
            words = words[:size]
            break
    return " ".join(words).strip(" .,")


def _written(text: str, mark: str = ".") -> str:
    return f" {text[:1].upper()}{text[1:]}{mark}"


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[\w']+", text.lower()))
