"""How strongly one card calls each word to mind.

A small network weighs the clues: nearness of word vectors, WordNet's links, and a table of typical answers to
everyday cards, which also guides it on the cards and answers that the table lacks. tools/lexicon trains it.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from grammars.words.lexicon import look_up
from grammars.words.text import closed_up, content_words

LINK_KINDS = 4  # a kind of the card; a part of it; defined with it; in its definition
NEIGHBOUR_SHARPNESS = 14.0
MOST_EXAMPLES = 24


@dataclass(frozen=True)
class Row:
    """Typical answers to a card, as places in `Meanings.words`, with shares that add up to 1."""

    words: np.ndarray
    shares: np.ndarray


class Meanings:
    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self.words = unpack(arrays["heads"])
        self.places = {word: place for place, word in enumerate(self.words)}
        self.vectors = _unit(arrays["vectors"].astype(np.float32))
        self.traits = arrays["traits"].astype(np.float32)
        self.plain = softmax(arrays["plain"].astype(np.float32))
        self.layers = [arrays[name] for name in ("weights", "biases", "output") if name in arrays]
        self._link_starts, self._link_words, self._link_values = (
            arrays[f"link_{n}"] for n in ("starts", "words", "values")
        )
        self._rows, self._answers, self._shares = (arrays[f"table_{name}"] for name in ("rows", "answers", "shares"))
        self.is_listed = np.bincount(self._answers, minlength=len(self.words)) > 0
        self._listed_vectors = self.vectors[self.is_listed]
        self.row_numbers = dict(zip(unpack(arrays["cards"]), arrays["card_rows"].tolist(), strict=True))
        self._card_rows = arrays["card_rows"]
        self._card_places = [self.places_of(card) for card in self.row_numbers]
        self._card_vectors = np.stack([self._vector(places) for places in self._card_places])

    def places_of(self, card: str) -> list[int]:
        """Where a normalised card's words are; an unknown one is stood in for by its singular or its roots."""
        for whole in (card, closed_up(card)):
            if whole in self.places:
                return [self.places[whole]]
        places = []
        for word in content_words(card):
            entry = look_up(word)
            stand_ins = [(word,), (*entry.singulars, entry.spelling), entry.roots] if entry else [(word,)]
            known = ([self.places[other] for other in group if other in self.places] for group in stand_ins)
            places += next(filter(None, known), [])
        return places

    def row_number(self, card: str) -> int | None:
        gist = " ".join(self.words[place] for place in self.places_of(card))
        return self.row_numbers.get(card, self.row_numbers.get(gist))

    def row(self, number: int) -> Row:
        inside = self._rows == number
        return Row(self._answers[inside], self._shares[inside])

    def guess(self, places: list[int], row: Row | None, without_row: int | None) -> np.ndarray:
        """The probability of each word as an answer that the card's own row lacks."""
        weights, biases, output = self.layers
        return softmax(np.maximum(self.clues(places, row, without_row) @ weights + biases, 0) @ output)

    def clues(self, places: list[int], row: Row | None, without_row: int | None) -> np.ndarray:
        """One line of evidence a word. Row `without_row` of the table is left out: `row` speaks for it."""
        vector = self._vector(places)
        others = np.ones(self._card_rows.max() + 1, np.float32)
        if without_row is not None:
            others[without_row] = 0
        nearness = np.zeros_like(others)
        np.maximum.at(nearness, self._card_rows, np.exp(NEIGHBOUR_SHARPNESS * (self._card_vectors @ vector - 1)))
        nearness *= others
        of_near_cards = self._pool(nearness / nearness.sum())
        holds_card = self._overlap(np.array(places)) * others
        calls_card = np.zeros(len(self.words), np.float32)
        for card in np.flatnonzero(holds_card[self._card_rows]):
            calls_card[self._card_places[card]] = 1
        return np.stack(
            [
                self.vectors @ (4 * vector),
                self.vectors @ (4 * _unit(of_near_cards[self.is_listed] @ self._listed_vectors)),
                np.log1p(1000 * of_near_cards),
                np.full(len(self.words), np.log(nearness.max()) / 4),
                np.log1p(100 * self._pool(holds_card)),
                calls_card,
                np.log1p(50 * self._pool(others)),
                *self._row_clues(row, others),
                *self._links(places),
                *self.traits.T,
            ],
            dtype=np.float32,
        ).T

    def _row_clues(self, row: Row | None, others: np.ndarray) -> list[np.ndarray]:
        if row is None:
            return [np.zeros(len(self.words))] * 4
        examples = row.words[np.argsort(-row.shares, kind="stable")[:MOST_EXAMPLES]]
        likeness = self.vectors[examples] @ self.vectors.T
        like_rows = self._overlap(row.words) ** 2 * others
        return [
            np.ones(len(self.words)),
            self.vectors @ (4 * _unit(row.shares @ self.vectors[row.words])),
            np.log(np.exp(8 * np.minimum(likeness, 0.8)).mean(axis=0)) / 2,
            np.log1p(1000 * self._pool(like_rows / max(like_rows.sum(), 1e-9))),
        ]

    def _links(self, places: list[int]) -> np.ndarray:
        links = np.zeros((LINK_KINDS, len(self.words)), np.float32)
        for place in places:
            span = slice(self._link_starts[place], self._link_starts[place + 1])
            kinds, strengths = np.divmod(self._link_values[span], 16)
            links[kinds, self._link_words[span]] = strengths / 8
        return links

    def _overlap(self, words: np.ndarray) -> np.ndarray:
        """How much of each row these words make up."""
        return np.bincount(self._rows, np.sqrt(self._shares) * np.isin(self._answers, words))

    def _pool(self, row_weights: np.ndarray) -> np.ndarray:
        pooled = np.bincount(self._answers, row_weights[self._rows] * self._shares, len(self.words))
        return pooled.astype(np.float32)

    def _vector(self, places: list[int]) -> np.ndarray:
        return _unit(self.vectors[places].sum(axis=0))


def unpack(text: np.ndarray) -> tuple[str, ...]:
    return tuple(text.tobytes().decode().split("\n"))


def softmax(scores: np.ndarray) -> np.ndarray:
    weights = np.exp(scores - scores.max())
    return np.asarray(weights / weights.sum())


def _unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))
