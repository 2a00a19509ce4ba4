"""The words that a table is likely to say to the host, and how a text sounds."""

import re
from collections.abc import Iterable, Sequence
from copy import copy
from functools import lru_cache

from audio.recognition.ctc import PHONE_IDS
from grammars.language import ENGLISH
from grammars.parsing.grammar import grammar
from grammars.parsing.tokens import tokenise
from grammars.words import pronunciations


class Vocabulary:
    def __init__(self, cards: Sequence[str]) -> None:
        self.deck, self._familiar = tuple(cards), grammar(ENGLISH).vocabulary
        self.add(cards)

    def including(self, words: Iterable[str]) -> "Vocabulary":
        wider = copy(self)
        wider.add(words)
        return wider

    def add(self, pieces: Iterable[str]) -> None:
        self._familiar = self._familiar | {word for piece in pieces for word in _matched_as(piece.lower())}

    def strange(self, text: str) -> int:
        """How many of the words are in no phrase, card or name."""
        return sum(not self._familiar.issuperset(_matched_as(word)) for word in text.split())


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
