"""Whisper's decoder, retrained to read our encoder: it writes down speech, and scores given texts."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from audio.recognition.beam import search
from audio.recognition.encoder import FRAMES_PER_SECOND, Encoder, Hearing
from audio.recognition.models import TOKENIZER, ModelError
from audio.recognition.recognisers import Expected, Spot
from audio.recognition.spelling import COMMA, END, Speller, Tokens, read_tokenizer
from audio.recognition.tree import DecoderNetwork, Tree
from audio.recognition.wordings import Wordings
from audio.samples import RATE, Samples

LETTERS_A_SECOND = 13
TOKENS_A_SECOND = 6
MOST_HINT_TOKENS = 24
_OF_SEVERAL_TOKENS = -2.5  # roughly what the rest of a word costs once its first token is known


class Decoder:
    def __init__(self, folder: Path) -> None:
        try:
            self._network = DecoderNetwork(folder)
            self.speller = Speller(read_tokenizer(folder / TOKENIZER), self._network.kept)
        except Exception as error:  # the libraries' errors have nothing narrower in common
            raise ModelError(f"The Whisper speech model in {folder} is damaged. Run: tablehost setup") from error
        self._encoder = Encoder()
        self._openings = lru_cache(maxsize=1)(self._first_tokens)

    def listen(self, samples: Samples, expected: Expected, kinds: Sequence[Wordings] = ()) -> "WrittenOpinion":
        """Beside free speech, it searches for a text of each of these `kinds`."""
        hearing, lead = self._encoder.listen(samples), self.speller.tokens(expected.wake_word)
        longest = 4 + round(len(hearing.encoding) / FRAMES_PER_SECOND * TOKENS_A_SECOND)
        tree, pause = self._tree(hearing, expected.hints, lead), (COMMA,) if lead else ()
        return WrittenOpinion(tree, self.speller, search(tree, kinds, longest), pause)

    def spot(self, samples: Samples, word: str) -> Spot:
        """It tells only whether the clip opens with the word."""
        is_rare = len(self.speller.tokens(word)) > 1  # a hint makes it hear a word anywhere, so only these get one
        chance = self.opening(samples, [word], [word] * is_rare)
        return Spot(0.0, min(len(word) / LETTERS_A_SECOND, len(samples) / RATE), chance)

    def opening(self, samples: Samples, texts: Sequence[str], hints: Sequence[str] = ()) -> float:
        """The log-probability that the clip opens with one of the texts."""
        tree = self._tree(self._encoder.listen(samples), hints)
        return float(np.logaddexp.reduce(tree.chances(list(map(self.speller.tokens, texts)))))

    def word_fits(self, hearing: Hearing, words: tuple[str, ...]) -> np.ndarray:
        """For each of many words, about the log-probability that the clip is that word. It takes one step."""
        [first] = self._tree(hearing, ()).following([()])
        tokens, costs = self._openings(words)
        return np.asarray(first[tokens] + costs)

    def _tree(self, hearing: Hearing, hints: Sequence[str], opening: Tokens = ()) -> Tree:
        prompt = self.speller.prompt(self.speller.tokens(", ".join(hints))[:MOST_HINT_TOKENS])
        return Tree(self._network, hearing.encoding, prompt + opening)

    def _first_tokens(self, words: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
        spelt = list(map(self.speller.tokens, words))
        return np.array([one[0] for one in spelt]), np.array([_OF_SEVERAL_TOKENS * (len(one) > 1) for one in spelt])


class WrittenOpinion:
    """A comma in a text is a pause."""

    def __init__(self, tree: Tree, speller: Speller, found: list[list[Tokens]], after_lead: Tokens) -> None:
        self._tree, self._speller, self._after_lead = tree, speller, after_lead
        self._scores: dict[str, float] = {}  # log-probabilities
        spellings = list(dict.fromkeys(tokens for texts in found for tokens in texts))
        for tokens, score in zip(spellings, tree.chances([(*one, END) for one in spellings]), strict=True):
            text = speller.text(tokens)
            self._scores[text] = float(np.logaddexp(self._scores.get(text, -np.inf), score))
        self.sureness = min(max(self._scores.values()), 0.0)  # the log-probability of the best text
        free, *self.of_each_kind = (list(dict.fromkeys(map(speller.text, texts))) for texts in found)
        self.guesses = sorted(free, key=self._scores.__getitem__, reverse=True)

    def fit(self, texts: Sequence[str]) -> list[float]:
        new = [text.lower() for text in texts if text.lower() not in self._scores]
        spelt = [(*self._after_lead, *self._speller.tokens(text), END) if text else (END,) for text in new]
        self._scores |= zip(new, self._tree.chances(spelt), strict=True)
        return [min(0.0, self._scores[text.lower()] - self.sureness) for text in texts]

    def opens_with(self, text: str) -> float:
        """The log-probability that the speech begins with these words, whatever follows them."""
        return float(self._tree.chances([(*self._after_lead, *self._speller.tokens(text))])[0])

    def best_begun(self, texts: Sequence[str], count: int) -> list[str]:
        """Those whose first token fits best, which is already known."""
        [first] = self._tree.following([self._after_lead])
        return sorted(texts, key=lambda text: -first[self._speller.tokens(text)[:1] or END])[:count]
