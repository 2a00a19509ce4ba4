"""Deals piles backwards: it picks an answer, then cards that are true of it. So every pile has one."""

import random
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import combinations

from grammars.deck.answers import OBVIOUS, obvious_answers
from grammars.deck.cards import Deck, builtin_answers, builtin_deck, children_answers

# The chance that two players pick the same of a pile's answers, below which it is on each of the harder rungs.
AGREEMENT_BELOW = {4: 0.38, 3: 0.55, 2: 0.8}
HARDEST = max(AGREEMENT_BELOW)
LESS_TELLING = 0.75  # times an answer's odds, for each place that a card stands from the front of its list
SHARE_IN_THEME = 0.75  # of a Challenge's piles, since some will be missed
MOST_CARDS_STUDIED = 80  # of a user's deck, in one deal: each costs a few milliseconds
MOST_CARDS_AN_ANSWER = 6
BLIND_PILES = 50  # drawn at random, for a deck whose cards the host does not know
FIRST_LOOK = 40  # piles on the right rung, of which the best is taken if it will do
PLAIN_STRENGTH, EASY_STRENGTH = 0.65, 0.8

Cards = tuple[str, ...]


@dataclass(frozen=True)
class Candidate:
    cards: tuple[str, ...]
    answer: str | None = None
    rung: int = 0  # from the easiest
    weakness: int = 0  # 0 where the answer is obvious


class Dealer:
    """No pile, card or answer comes twice, nor a pile to avoid, while there are others."""

    def __init__(
        self,
        deck: Deck,
        rng: random.Random,
        *,
        avoid: Collection[Sequence[str]] = (),
        children: bool = False,
        theme: Collection[str] = (),
    ) -> None:
        """Most piles have one of the `theme`'s cards; those come from the built-in deck, whichever deck is given."""
        self._deck, self._rng, self._children, self._theme = deck, rng, children, theme
        self._is_builtin = deck == builtin_deck()
        studied = () if self._is_builtin else rng.sample(deck.cards, min(len(deck.cards), MOST_CARDS_STUDIED))
        self._answers = _study(studied)
        self._avoided = set(map(_as_set, avoid))
        self._piles: set[frozenset[str]] = set()
        self._answers_used: set[str | None] = set()
        self._cards_used: dict[int, set[str]] = defaultdict(set)  # on each rung
        self._candidates = cache(self._shuffle)

    def ladder(self, sizes: Sequence[int], rungs: Sequence[int], large: int = 2) -> list[tuple[Cards, ...]]:
        """For each of `sizes`, a pile on each of `rungs`.

        A theme or a user's deck has too few piles for that, so there one pile stands on every rung. A third card leaves
        fewer answers, so on the hardest rung only the last `large` of the large piles keep theirs.
        """
        in_theme = self._rng.sample(range(len(sizes)), round(SHARE_IN_THEME * len(sizes))) if self._theme else []
        dealt: dict[int, tuple[Cards, ...]] = {}
        # Large piles and those in a theme are the scarcest, so they choose first.
        for place in sorted(range(len(sizes)), key=lambda place: (place not in in_theme, -sizes[place])):
            if place in in_theme or not self._is_builtin:
                dealt[place] = (self._pick(sizes[place], rungs[0], place in in_theme, 0),) * len(rungs)
            else:
                may_shrink = len(rungs) > 1 and sum(size > 2 for size in sizes[place:]) > large
                each = (2 if may_shrink and rung == HARDEST else sizes[place] for rung in rungs)
                dealt[place] = tuple(self._pick(size, rungs[at], False, at) for at, size in enumerate(each))
        return [dealt[place] for place in range(len(sizes))]

    def piles(self, sizes: Sequence[int], rung: int) -> list[Cards]:
        return [rungs[0] for rungs in self.ladder(sizes, [rung])]

    def _shuffle(self, size: int, in_theme: bool) -> list[Candidate]:
        own = _childrens_candidates(size) if self._children else builtin_candidates(size)
        if in_theme:
            return _shuffled([one for one in own if any(card in self._theme for card in one.cards[:3])], self._rng)
        cards = self._deck.cards
        blind = (tuple(self._rng.sample(cards, min(size, len(cards)))) for _ in range(BLIND_PILES))
        found = own if self._is_builtin else _user_candidates(self._answers, size)
        return _shuffled(found, self._rng) + [Candidate(pile, weakness=3) for pile in blind]

    def _pick(self, size: int, rung: int, in_theme: bool, row: int) -> Cards:
        def drawbacks(candidate: Candidate) -> tuple[int, ...]:
            pile = _as_set(candidate.cards)
            return (
                pile in self._piles,
                candidate.answer is None,
                self._children and candidate.weakness,
                pile in self._avoided,
                candidate.weakness,
                candidate.answer in self._answers_used,
                abs(candidate.rung - rung) * self._is_builtin,
                len(pile & self._cards_used[row]),
                abs(candidate.rung - rung),
            )

        themed = self._candidates(size, True) if in_theme else []
        unused = [one for one in themed if one.answer not in self._answers_used]
        choices = unused or self._candidates(size, False)
        likely = [one for one in choices if one.rung == rung and one.answer not in self._answers_used]
        chosen = min(likely[:FIRST_LOOK], key=drawbacks, default=None)
        if chosen is None or any(drawbacks(chosen)[:5]):
            chosen = min(choices, key=drawbacks)
        self._piles.add(_as_set(chosen.cards))
        self._cards_used[row].update(card.casefold() for card in chosen.cards if card not in self._theme)
        self._answers_used.add(chosen.answer)
        return chosen.cards


@lru_cache(maxsize=8192)
def _folded(cards: Cards) -> frozenset[str]:
    return frozenset(map(str.casefold, cards))


def _as_set(cards: Sequence[str]) -> frozenset[str]:
    return _folded(tuple(cards))


def _shuffled(candidates: Sequence[Candidate], rng: random.Random) -> list[Candidate]:
    """In random order, in which an answer with many piles is no likelier to come early than one with few."""
    counts: dict[str | None, int] = defaultdict(int)
    for candidate in candidates:
        counts[candidate.answer] += 1
    return sorted(candidates, key=lambda candidate: rng.expovariate(1 / counts[candidate.answer]))


@cache
def builtin_candidates(size: int) -> list[Candidate]:
    """A pile has two of its answer's three most telling cards. The more answers fit it, the harder it is."""
    agreement, found = _agreement(builtin_answers(), size), []
    for answer, cards in builtin_answers().items():
        childs_pile = frozenset(children_answers().get(answer, ())[:size])
        for pile in combinations(cards, size):
            # Without the first card, which says what kind of thing it is, two cards are too few.
            if frozenset(pile) == childs_pile or (pile[1] in cards[:3] and (pile[0] == cards[0] or size > 2)):
                plainness = 0 if frozenset(pile) == childs_pile else 1 if pile[:2] == cards[:2] else 2
                found.append(Candidate(pile, answer, _rung(agreement[frozenset(pile)], plainness)))
    return found


@cache
def _childrens_candidates(size: int) -> list[Candidate]:
    """Easy piles of the wider deck stand behind them, for a theme that has too few."""
    agreement = _agreement(builtin_answers(), size)
    piles = ((answer, cards[:size]) for answer, cards in children_answers().items() if len(cards) >= size)
    simple = [Candidate(pile, answer, _rung(agreement[frozenset(pile)], 0)) for answer, pile in piles]
    return simple + [replace(one, weakness=1) for one in builtin_candidates(size) if one.rung <= 1]


def _agreement(answers: Mapping[str, Cards], size: int) -> dict[frozenset[str], float]:
    odds: dict[frozenset[str], list[float]] = defaultdict(list)
    for cards in answers.values():
        for places in combinations(range(len(cards)), size):
            odds[frozenset(cards[at] for at in places)].append(LESS_TELLING ** sum(places))
    return {pile: sum(one**2 for one in each) / sum(each) ** 2 for pile, each in odds.items()}


def _rung(agreement: float, least: int) -> int:
    return next((rung for rung, below in AGREEMENT_BELOW.items() if agreement < below), least)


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
            found.append(Candidate(pile, answer, HARDEST * (weakest < EASY_STRENGTH), weakness))
    return found
