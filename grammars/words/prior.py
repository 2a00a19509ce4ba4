"""What a table is likely to answer to a pile of cards."""

import gzip
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from grammars.words.lexicon import DATA
from grammars.words.meanings import Meanings, softmax, unpack
from grammars.words.text import normalise

# Chosen, not fitted: in model-written piles every answer is legal and suits every card. Real tables differ.
SHARE_ON_CARDS = 0.03
SHARE_UNRELATED = 0.05
SHARE_FOR_ONE_CARD = 0.15
CHANCE_CARD_IGNORED = 0.03
_SHARE_OF_NORMS = 0.1  # of a card's answers, where people's own are on record
# A word fits a pile where the cards make it this likely, and this many times likelier than it was.
FITTING_PROBABILITY, FITTING_LIFT = 0.003, 4.0


class Mixture(NamedTuple):
    listed: float  # a card's share of answers that come from its row in the table
    sharpness: float  # how far the cards' evidence multiplies
    habit: float  # how far words that are often said anyway are favoured


@cache
def answer_vocabulary() -> tuple[str, ...]:
    """The words that could be said as answers, in alphabetical order."""
    return unpack(_array("words"))


def answer_classes() -> np.ndarray:
    """A number for each word of the vocabulary, shared by its plural, its other spellings and its homophones."""
    return _array("classes")


def answer_prior(cards: Sequence[str]) -> np.ndarray:
    """The probability of each word of the vocabulary as one player's answer. Unknown cards say nothing."""
    known = meanings()
    plain_cards = [card for card in dict.fromkeys(map(normalise, cards)) if known.places_of(card)]
    chances = known.plain
    if plain_cards:
        on_cards = sorted({place for card in plain_cards for place in known.places_of(card)})
        chances = combine([called_to_mind(card) for card in plain_cards], known.plain, _mixture())
        chances[on_cards] = 0
        chances *= (1 - SHARE_ON_CARDS - SHARE_UNRELATED) / chances.sum()
        chances[on_cards] = SHARE_ON_CARDS / len(on_cards)
        chances += SHARE_UNRELATED * known.plain
    spread = chances[_array("word_heads")] * _array("word_shares").astype(float)
    return np.asarray(spread / spread.sum())


def fits(word: str, cards: Sequence[str]) -> bool:
    """Whether the cards call for a normalised word."""
    places = meanings().places_of(word)
    if len(places) != 1:
        return False
    least = max(FITTING_PROBABILITY, FITTING_LIFT * meanings().plain[places[0]])
    return any(called_to_mind(normalise(card))[places[0]] >= least for card in cards)


def called_to_mind(card: str) -> np.ndarray:
    """The probability of each of `meanings().words` as an answer to one normalised card."""
    return called_to_mind_with(card, _SHARE_OF_NORMS)


@lru_cache(maxsize=32)
def called_to_mind_with(card: str, share_of_norms: float) -> np.ndarray:
    known = meanings()
    places, number = known.places_of(card), known.row_number(card)
    if not places:
        return known.plain
    row = None if number is None else known.row(number)
    chances = known.guess(places, row, number)
    if row:
        chances *= 1 - _mixture().listed
        chances[row.words] += _mixture().listed * row.shares
    if said := shipped_norms().get(card):
        chances *= 1 - share_of_norms
        chances[[known.places[word] for word in said]] += (
            share_of_norms * np.array([*said.values()]) / sum(said.values())
        )
    return chances


@cache
def shipped_norms() -> dict[str, dict[str, int]]:
    """For some cards, how often people gave each answer."""
    rows = (line.split("\t") for line in gzip.decompress((DATA / "norms.tsv.gz").read_bytes()).decode().splitlines())
    return {card: {word: int(n) for word, n in (cell.split(":") for cell in cells)} for card, *cells in rows}


def combine(by_card: Sequence[np.ndarray], plain: np.ndarray, mixture: Mixture) -> np.ndarray:
    """Mostly words that suit every card, and some that suit one."""
    lifts = sum(np.log((1 - CHANCE_CARD_IGNORED) * chances / plain + CHANCE_CARD_IGNORED) for chances in by_card)
    together = softmax(mixture.habit * np.log(plain) + mixture.sharpness * lifts) if len(by_card) > 1 else by_card[0]
    return np.asarray((1 - SHARE_FOR_ONE_CARD) * together + SHARE_FOR_ONE_CARD * np.mean(by_card, axis=0))


@cache
def meanings() -> Meanings:
    with np.load(DATA / "answers.npz") as arrays:
        return Meanings(arrays)


@cache
def _mixture() -> Mixture:
    return Mixture(*_array("mixture").tolist())


@cache
def _array(name: str) -> np.ndarray:
    with np.load(DATA / "answers.npz") as arrays:
        array: np.ndarray = arrays[name]
    array.flags.writeable = False
    return array
