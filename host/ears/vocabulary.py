"""The words that a table is likely to say to the host, and which of them a misheard word may have been."""

import re
from collections.abc import Iterable, Iterator
from copy import copy
from functools import lru_cache
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from audio.ctc import PHONE_IDS
from grammars.grammar import COMMANDS, grammar
from grammars.tokens import spell_number, tokenise
from grammars.words import pronunciations

LEAST_LIKENESS = 0.45
SWAPS = 4  # for each word, and each pair of words


class Vocabulary:
    def __init__(self, cards: Iterable[str]) -> None:
        examples = (example for command in COMMANDS.values() for example in command.say)
        sentences = [_words(one.replace("#", spell_number(number))) for one in examples for number in range(1, 13)]
        self._sounds: dict[str, str] = {}
        self._familiar = grammar().vocabulary
        # Pairs too, because recognisers run words together: "connecting" for "connect team".
        self._add(piece for words in sentences for piece in (*words, *map(" ".join, pairwise(words))))
        self._add(piece for card in cards for piece in (card, f"{card} and", f"and {card}"))

    def including(self, words: Iterable[str]) -> "Vocabulary":
        wider = copy(self)
        wider._add(words)
        return wider

    def _add(self, pieces: Iterable[str]) -> None:
        new = dict.fromkeys(piece.lower() for piece in pieces)
        self._sounds = self._sounds | {piece: _sound(piece) for piece in new}
        self._familiar = self._familiar | {word for piece in new for word in _matched_as(piece)}

    def strange_words(self, text: str) -> int:
        return sum(not self._familiar.issuperset(_matched_as(word)) for word in text.split())

    def sound_alikes(self, text: str) -> Iterator[str]:
        """`text` with one or two of its words swapped for familiar ones."""
        words = text.split()
        for size in (1, 2):
            for first in range(len(words) - size + 1):
                old = " ".join(words[first : first + size])
                alike = process.extract(
                    _sound(old),
                    self._sounds,
                    scorer=Levenshtein.normalized_similarity,
                    score_cutoff=LEAST_LIKENESS,
                    limit=SWAPS + 1,
                )
                for _, _, new in alike:
                    if new.split() != _words(old):
                        yield " ".join([*words[:first], new + "," * old.endswith(","), *words[first + size :]])


def _words(text: str) -> list[str]:
    return re.findall(r"[\w']+", text.lower())


@lru_cache(maxsize=1024)
def _matched_as(text: str) -> tuple[str, ...]:
    return tuple(token.word for token in tokenise(text))


def _sound(text: str) -> str:
    """One character a phoneme."""
    phones = (phone for word in _words(text) for way in pronunciations(word)[:1] for phone in way)
    return "".join(chr(ord("A") + PHONE_IDS[phone]) for phone in phones)
