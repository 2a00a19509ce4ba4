"""Deals piles backwards: it picks an answer, then cards that are true of it. So every pile has one."""

import random
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations

from grammars.deck.answers import OBVIOUS, obvious_answers
from grammars.deck.cards import Deck, builtin_answers, builtin_deck, children_answers

MOST_EASY_ANSWERS = 3
SHARE_IN_THEME = 0.75  # of a Challenge's piles, since some will be missed
MOST_CARDS_STUDIED = 80  # of a user's deck, in one deal: each costs a few milliseconds
MOST_CARDS_AN_ANSWER = 6
BLIND_PILES = 50  # drawn at random, for a deck whose cards the host does not know
PLAIN_STRENGTH, EASY_STRENGTH = 0.65, 0.8


@dataclass(frozen=True)
class Candidate:
    cards: tuple[str, ...]
    answer: str | None = None
    hard: bool = False
    weakness: int = 0  # 0 where the answer is obvious


def deal(
    deck: Deck,
    rng: random.Random,
    sizes: Sequence[int],
    *,
    hard: bool,
    avoid: Collection[frozenset[str]],
    children: bool = False,
    theme: Collection[str] = (),
) -> list[tuple[str, ...]]:
    """A pile for each of `sizes`. No pile, card or answer comes twice, nor a pile to avoid, while there are others.

    Most piles have one of the `theme`'s cards; those come from the built-in deck, whichever deck is given.
    """
    is_builtin = deck == builtin_deck()
    answers = {} if is_builtin else _study(rng.sample(deck.cards, min(len(deck.cards), MOST_CARDS_STUDIED)))
    candidates, themed = {}, {}
    for size in sorted(set(sizes)):
        own = _childrens_candidates(size) if children else _builtin_candidates(size)
        found = own if is_builtin else _user_candidates(answers, size)
        blind = (tuple(rng.sample(deck.cards, min(size, len(deck.cards)))) for _ in range(BLIND_PILES))
        candidates[size] = _shuffled(found, rng) + [Candidate(cards, weakness=3) for cards in blind]
        themed[size] = _shuffled([one for one in own if any(card in theme for card in one.cards[:3])], rng)
    in_theme = rng.sample(range(len(sizes)), round(SHARE_IN_THEME * len(sizes))) if theme else []

    avoided = {frozenset(map(str.casefold, pile)) for pile in avoid}
    piles: set[frozenset[str]] = set()
    cards_used: set[str] = set()
    answers_used: set[str | None] = set()

    def drawbacks(candidate: Candidate) -> tuple[int, ...]:
        pile = frozenset(map(str.casefold, candidate.cards))
        return (
            pile in piles,
            candidate.answer is None,
            children and candidate.weakness,
            pile in avoided,
            candidate.weakness,
            candidate.answer in answers_used,
            len(pile & cards_used),
            candidate.hard != hard,
        )

    dealt: dict[int, tuple[str, ...]] = {}
    # Large piles and those in a theme are the scarcest, so they choose first.
    for place in sorted(range(len(sizes)), key=lambda place: (place not in in_theme, -sizes[place])):
        unused = [one for one in themed[sizes[place]] if one.answer not in answers_used]
        choices = (place in in_theme and unused) or candidates[sizes[place]]
        chosen = next((c for c in choices if not any(drawbacks(c))), None) or min(choices, key=drawbacks)
        piles.add(frozenset(map(str.casefold, chosen.cards)))
        cards_used.update(card.casefold() for card in chosen.cards if card not in theme)
        answers_used.add(chosen.answer)
        dealt[place] = chosen.cards
    return [dealt[place] for place in range(len(sizes))]


def _shuffled(candidates: Sequence[Candidate], rng: random.Random) -> list[Candidate]:
    """In random order, in which an answer with many piles is no likelier to come early than one with few."""
    counts: dict[str | None, int] = defaultdict(int)
    for candidate in candidates:
        counts[candidate.answer] += 1
    return sorted(candidates, key=lambda candidate: rng.expovariate(1 / counts[candidate.answer]))


@cache
def _builtin_candidates(size: int) -> list[Candidate]:
    """A pile has two of its answer's three most telling cards. An easy one has the first two, and few other answers."""
    suited: dict[frozenset[str], int] = defaultdict(int)
    for cards in builtin_answers().values():
        for pile in combinations(cards, size):
            suited[frozenset(pile)] += 1
    found = []
    for answer, cards in builtin_answers().items():
        for pile in combinations(cards, size):
            # Without the first card, which says what kind of thing it is, two cards are too few.
            if pile[1] in cards[:3] and (pile[0] == cards[0] or size > 2):
                is_easy = pile[:2] == cards[:2] and suited[frozenset(pile)] <= MOST_EASY_ANSWERS
                found.append(Candidate(pile, answer, hard=not is_easy))
    return found


@cache
def _childrens_candidates(size: int) -> list[Candidate]:
    """Easy piles of the wider deck stand behind them, for a theme that has too few."""
    simple = [Candidate(cards[:size], answer) for answer, cards in children_answers().items() if len(cards) >= size]
    return simple + [replace(one, weakness=1) for one in _builtin_candidates(size) if not one.hard]


def _study(cards: Sequence[str]) -> dict[str, dict[str, float]]:
    """Each word that these cards call for, with its strength for each."""
    answers: dict[str, dict[str, float]] = defaultdict(dict)
    for card in cards:
        for word, strength in obvious_answers(card).items():
            answers[word][card] = strength
    return answers


def _user_candidates(answers: dict[str, dict[str, float]], size: int) -> list[Candidate]:
    found = []
    for answer, strengths in answers.items():
        cards = sorted(strengths, key=lambda card: -strengths[card])[:MOST_CARDS_AN_ANSWER]
        for pile in combinations(cards, size):
            weakest = strengths[pile[-1]]
            weakness = (weakest < PLAIN_STRENGTH) + (weakest < OBVIOUS)
            found.append(Candidate(pile, answer, hard=weakest < EASY_STRENGTH, weakness=weakness))
    return found
