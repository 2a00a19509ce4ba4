"""Whisper's decoder, retrained to read our encoder: it writes down open speech, and scores given texts."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from audio.recognition.convert import END_TWIN
from audio.recognition.cores import recognition_threads
from audio.recognition.encoder import FRAMES_PER_SECOND, Encoder, Hearing
from audio.recognition.mel import BANDS
from audio.recognition.models import ModelError
from audio.recognition.recognisers import Expected, Spot
from audio.recognition.spelling import tokens_of
from audio.samples import RATE, Samples

BEAM = 6  # a step's time goes on reading the weights, so a wide beam costs little more than none
FAR_BEHIND = 4.0  # a guess with a log-probability this far below the best one's is dropped
LETTERS_A_SECOND = 13
TOKENS_A_SECOND = 6
MOST_HINT_TOKENS = 24
_OF_SEVERAL_TOKENS = -2.5  # roughly what the rest of a word costs once its first token is known


class Decoder:
    def __init__(self, folder: Path) -> None:
        try:
            threads = recognition_threads()
            self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=threads)
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # neither library raises anything narrower
            raise ModelError(f"The Whisper speech model in {folder} is damaged. Run: tablehost setup") from error
        self._start = self._special("startoftranscript", "en", "transcribe")
        self._encoder = Encoder()
        spelt = (self._tokenizer.id_to_token(token) or "" for token in range(*self._special("endoftext")))
        never_taught = [token for token, piece in enumerate(spelt) if not re.fullmatch("\u0120?[A-Za-z']+|,", piece)]
        self._suppressed = [-1, *never_taught]
        self._openings = lru_cache(maxsize=1)(self._first_tokens)

    def listen(self, samples: Samples, expected: Expected) -> "WrittenOpinion":
        return WrittenOpinion(self, self._encoder.listen(samples), expected)

    def spot(self, samples: Samples, word: str) -> Spot:
        """It tells only whether the clip opens with the word."""
        tokens = self._tokens(word)
        hints = [word] * (len(tokens) > 1)  # a hint makes it hear a word anywhere, so only a rare word gets one
        [chances] = self._chances(self._encoder.listen(samples), [tokens], hints)
        return Spot(0.0, min(len(word) / LETTERS_A_SECOND, len(samples) / RATE), float(chances.sum()))

    def write(self, hearing: Hearing, lead: str, hints: Sequence[str]) -> dict[str, float]:
        """The likeliest texts that follow the wake word `lead`, each with its log-probability. A comma is a pause."""
        opening = self._tokens(lead)
        prompt = self._context(hints) + self._special("notimestamps") + opening
        most = 4 + round(len(hearing.encoding) / FRAMES_PER_SECOND * TOKENS_A_SECOND)
        [result] = self._model.generate(
            _copies(hearing, 1),
            [prompt],
            beam_size=BEAM,
            num_hypotheses=BEAM,
            length_penalty=0,
            max_length=max(len(prompt) + most, 2 * most),  # the library spends at most half of it on new tokens
            suppress_tokens=self._suppressed,
            suppress_blank=False,
            return_scores=True,
        )
        texts: dict[str, float] = {}
        for tokens, score in zip(result.sequences_ids, result.scores, strict=True):
            text = self._tokenizer.decode(tokens[len(opening) :]).lower().strip(" ,")
            texts[text] = float(np.logaddexp(texts.get(text, -np.inf), score))
        return texts

    def score(self, hearing: Hearing, texts: Sequence[str], lead: str, hints: Sequence[str]) -> list[float]:
        """The log-probability that each text is all that follows the wake word `lead`."""
        opening = self._tokens(lead)
        spelt = [[*self._tokens(", ".join(filter(None, (lead, text)))), END_TWIN] for text in texts]
        return [float(chances[len(opening) :].sum()) for chances in self._chances(hearing, spelt, hints)]

    def word_fits(self, hearing: Hearing, words: tuple[str, ...]) -> np.ndarray:
        """For each of many words, about the log-probability that the clip is that word. It takes one step."""
        prompt = self._start + self._special("notimestamps")
        [result] = self._model.generate(
            _copies(hearing, 1),
            [prompt],
            beam_size=1,
            max_length=len(prompt) + 1,
            return_logits_vocab=True,
            suppress_tokens=[],
        )
        logits = np.asarray(result.logits[0][0], np.float64).ravel()
        tokens, costs = self._openings(words)
        return np.asarray(logits[tokens] + costs - np.logaddexp.reduce(logits))

    def _chances(self, hearing: Hearing, texts: list[list[int]], hints: Sequence[str]) -> list[np.ndarray]:
        sound = _copies(hearing, len(texts))
        results = self._model.align(sound, self._context(hints), texts, 2 * sound.shape[1], median_filter_width=1)
        return [np.log(np.maximum(result.text_token_probs, 1e-12)) for result in results]

    def _first_tokens(self, words: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
        spelt = list(map(self._tokens, words))
        return np.array([one[0] for one in spelt]), np.array([_OF_SEVERAL_TOKENS * (len(one) > 1) for one in spelt])

    def _tokens(self, text: str) -> list[int]:
        return tokens_of(text, self._tokenizer)

    def _context(self, hints: Sequence[str]) -> list[int]:
        hinted = self._tokens(", ".join(hints))[:MOST_HINT_TOKENS]
        return self._special("startofprev") * bool(hinted) + hinted + self._start

    def _special(self, *names: str) -> list[int]:
        return list(self._tokenizer.encode("".join(f"<|{name}|>" for name in names), add_special_tokens=False).ids)


class WrittenOpinion:
    def __init__(self, decoder: Decoder, hearing: Hearing, expected: Expected) -> None:
        self._score = partial(decoder.score, hearing, lead=expected.wake_word, hints=expected.hints)
        self._scores = decoder.write(hearing, expected.wake_word, expected.hints)
        self.sureness = max(self._scores.values())  # the log-probability of the best guess
        ranked = sorted(self._scores, key=self._scores.__getitem__, reverse=True)
        self.guesses = [text for text in ranked if self._scores[text] > self.sureness - FAR_BEHIND]

    def fit(self, texts: Sequence[str]) -> list[float]:
        if new := [text.lower() for text in texts if text.lower() not in self._scores]:
            self._scores |= zip(new, self._score(new), strict=True)
        return [min(0.0, self._scores[text.lower()] - self.sureness) for text in texts]


def _copies(hearing: Hearing, count: int) -> Any:
    """The library would take an encoding with as many frames as there are mel bands for sound yet to be encoded."""
    encoding = hearing.encoding[: -1 if len(hearing.encoding) == BANDS else None]
    return ctranslate2.StorageView.from_array(np.repeat(encoding[None], count, axis=0))
