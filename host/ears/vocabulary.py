"""The words that a table is likely to say to the host, and which of them a misheard word may have been."""

import re
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import lru_cache
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from audio.recognition.ctc import PHONE_IDS
from grammars.language import COMMANDS, ENGLISH, load
from grammars.parsing.grammar import grammar
from grammars.parsing.tokens import tokenise
from grammars.words import pronunciations
from grammars.words.numbers import spell_number
from grammars.words.text import content_words

LEAST_LIKENESS = 0.45
SWAPS = 4  # for each word, and each pair of words
_JOINER: str = load("addressing")["joiner"]


class Vocabulary:
    def __init__(self, cards: Sequence[str]) -> None:
        names = [name for card in cards for name in (card, " ".join(content_words(card.lower())))]  # "night" too
        self.deck = tuple(cards)
        examples = (example for command in COMMANDS.values() for example in command.say)
        sentences = [_words(one.replace("#", spell_number(number))) for one in examples for number in range(1, 13)]
        self._sounds: dict[str, str] = {}
        self._familiar = grammar(ENGLISH).vocabulary
        # Pairs too, because recognisers run words together: "upstairs" for "up stairs".
        self.add(piece for words in sentences for piece in (*words, *map(" ".join, pairwise(words))))
        self.add(piece for name in names for piece in (name, f"{name} {_JOINER}", f"{_JOINER} {name}"))

    def including(self, words: Iterable[str]) -> "Vocabulary":
        wider = copy(self)
        wider.add(words)
        return wider

    def add(self, pieces: Iterable[str]) -> None:
        new = dict.fromkeys(piece.lower() for piece in pieces)
        self._sounds = self._sounds | {piece: sound_of(piece) for piece in new}
        self._familiar = self._familiar | {word for piece in new for word in _matched_as(piece)}

    def strange(self, text: str) -> int:
        """How many of the words are in no phrase, card or name."""
        return sum(not self._familiar.issuperset(_matched_as(word)) for word in text.split())

    def sound_alikes(self, text: str) -> Iterator[str]:
        """`text` with one or two of its words swapped for familiar ones."""
        words = text.lower().split()
        for size in (1, 2):
            for first in range(len(words) - size + 1):
                old = " ".join(words[first : first + size])
                for _, _, new in _nearest(old, self._sounds, SWAPS + 1):
                    if new.split() != _words(old):
                        yield " ".join(
                            [
                                *words[:first],
                                new + "," * (old.endswith(",") and not new.endswith(f" {_JOINER}")),
                                *words[first + size :],
                            ]
                        )


def sounding_like(text: str, phrases: Sequence[str]) -> list[str]:
    sounds = {phrase: sound_of(phrase) for phrase in phrases}
    return [phrase for _, _, phrase in _nearest(text, sounds, 1)]


def _nearest(text: str, sounds: dict[str, str], limit: int) -> list[tuple[str, float, str]]:
    scorer = Levenshtein.normalized_similarity
    return process.extract(sound_of(text), sounds, scorer=scorer, score_cutoff=LEAST_LIKENESS, limit=limit)


def _words(text: str) -> list[str]:
    return re.findall(r"[\w']+", text.lower())


@lru_cache(maxsize=1024)
def _matched_as(text: str) -> tuple[str, ...]:
    return tuple(token.word for token in tokenise(text))


@lru_cache(maxsize=1024)
def sound_of(text: str) -> str:
    """One character a phoneme."""
    phones = (phone for word in _words(text) for way in pronunciations(word)[:1] for phone in way)
    return "".join(chr(ord("A") + PHONE_IDS[phone]) for phone in phones)
