"""The host's own answers to a pile."""

import random
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice

import numpy as np

from grammars.deck.cards import builtin_answers, builtin_deck, children_answers
from grammars.words import fault, normalise, same_word
from grammars.words.lexicon import WordClass, look_up
from grammars.words.prior import called_to_mind, meanings

# A word's strength for a card runs from 0 to 1 as its probability runs, on a log scale, between these.
FAINT, STRONG = 0.0007, 0.02
WORTH_DEALING, OBVIOUS, SUREST_GUESS = 0.35, 0.5, 0.85
CANDIDATES = 40


def suggest(cards: Sequence[str], rng: random.Random | None = None) -> str | None:
    """A legal answer: the most obvious, or with `rng` one of the best few. None if the host knows no card."""
    best = list(islice(_ranked(cards), 3 if rng else 1))
    if not best:
        return None
    if rng is None:
        return best[0][0]
    as_good = [word for word, strength in best if strength >= best[0][1] - 0.1]
    return rng.choices(as_good, [6, 2, 1][: len(as_good)])[0]


def plain_answer(cards: Sequence[str]) -> str | None:
    """One that is true of every card, as far as the host can tell."""
    if set(builtin_deck().cards).issuperset(cards) and not _vouched_for(cards):
        return None
    word, strength = next(_ranked(cards), (None, 0.0))
    return word if strength >= OBVIOUS else None


def fits_all(word: str, cards: Sequence[str]) -> bool:
    return word in _vouched_for(cards) and _is_playable(word, cards)


def runner_up(cards: Sequence[str], word: str) -> str | None:
    others = (other for other, strength in islice(_ranked(cards), 3) if strength >= OBVIOUS)
    return next((other for other in others if not same_word(other, word)), None)


@lru_cache(maxsize=512)
def obvious_answers(card: str) -> dict[str, float]:
    """The legal answers that one card plainly calls for, with their strengths from 0 to 1."""
    known = meanings()
    if not known.places_of(normalise(card)):
        return {}
    strengths = _strengths(called_to_mind(normalise(card))) * known.is_listed
    found = {known.words[place]: float(strengths[place]) for place in np.flatnonzero(strengths >= WORTH_DEALING)}
    return {word: strength for word, strength in found.items() if _is_playable(word, [card])}


def _ranked(cards: Sequence[str]) -> Iterator[tuple[str, float]]:
    """Legal answers with their strengths, best first: those that the built-in deck vouches for, then the likeliest."""
    known = meanings()
    plain_cards = [card for card in map(normalise, cards) if known.places_of(card)]
    if not plain_cards:
        return
    by_card = np.stack([called_to_mind(card) for card in plain_cards])
    weakest = by_card.min(axis=0)
    scores = np.log(by_card).mean(axis=0) + 0.5 * np.log(weakest) - 0.3 * np.log(known.plain)
    vouched = _vouched_for(cards)
    likeliest = sorted(vouched, key=lambda word: -scores[known.places_of(word)[0]])
    for word in sorted(likeliest, key=lambda word: not _is_childs_pile(word, cards)):
        if _is_playable(word, cards):
            yield word, 1.0
    # Only words from the table of typical answers, so that the host says nothing obscure or coarse.
    for place in np.argsort(np.where(known.is_listed, -scores, np.inf), kind="stable")[:CANDIDATES]:
        word = known.words[place]
        if word not in vouched and _is_playable(word, cards):
            yield word, min(SUREST_GUESS, float(_strengths(weakest[place])))


def _vouched_for(cards: Sequence[str]) -> list[str]:
    """The built-in deck's answers of which every card is true."""
    wanted = set(map(normalise, cards))
    return [word for word, true_of in _builtin_plain().items() if wanted and wanted <= true_of]


def _is_childs_pile(word: str, cards: Sequence[str]) -> bool:
    return children_answers().get(word, ())[: len(cards)] == tuple(cards)


def _strengths(chances: np.ndarray) -> np.ndarray:
    return np.asarray(np.clip(np.log(chances / FAINT) / np.log(STRONG / FAINT), 0, 1))


def _is_playable(word: str, cards: Sequence[str]) -> bool:
    entry = look_up(word)
    is_noun = entry is not None and WordClass.NOUN in entry.readings
    return is_noun and not fault(word, cards) and not fault(word, cards, heard=True)


@cache
def _builtin_plain() -> dict[str, frozenset[str]]:
    return {word: frozenset(map(normalise, cards)) for word, cards in builtin_answers().items()}
