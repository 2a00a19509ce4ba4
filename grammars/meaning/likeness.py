"""How like a sentence is to each entry's examples: the cosine of their key words and word pairs, weighted by rarity."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise

from grammars.language import load
from grammars.parsing.tokens import key_word, words_of

PAIR_WEIGHT = 0.5
Vector = dict[str, float]


class Examples:
    def __init__(self, entries: Mapping[str, str]) -> None:
        examples = {name: [_terms(words_of(one)) for one in text.split("|")] for name, text in entries.items()}
        spread = Counter(term for own in examples.values() for term in set().union(*own))
        self._rarity = {term: math.log(1 + len(examples) / count) for term, count in spread.items()}
        self._unseen = math.log(1 + len(examples))
        self._holders: dict[str, list[tuple[str, int, float]]] = defaultdict(list)
        for name, own in examples.items():
            for place, terms in enumerate([set().union(*own), *own]):  # all its examples together, then each
                for term, weight in self._vector(terms).items():
                    self._holders[term].append((name, place, weight))

    def likeness(self, words: Sequence[str]) -> dict[str, float]:
        """From 0 to 1, by entry: mostly that of its closest example, and partly that of all of them."""
        cosines: dict[tuple[str, int], float] = defaultdict(float)
        for term, weight in self._vector(_terms(words)).items():
            for name, place, held in self._holders.get(term, ()):
                cosines[name, place] += weight * held
        closest: dict[str, float] = defaultdict(float)
        for (name, place), cosine in cosines.items():
            closest[name] = max(closest[name], cosine if place else 0.0)
        return {name: 0.6 * cosine + 0.4 * cosines[name, 0] for name, cosine in closest.items()}

    def _vector(self, terms: set[str]) -> Vector:
        weights = {
            term: self._rarity.get(term, self._unseen) * (PAIR_WEIGHT if " " in term else 1) for term in sorted(terms)
        }
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}


def _terms(words: Sequence[str]) -> set[str]:
    keys = [key_word(word) for word in words]
    return {*keys, *map(" ".join, pairwise(keys))}


@cache
def examples() -> Examples:
    """Each rule's answer, named "game.topic"."""
    rules = load("rules")
    return Examples({f"{game}.{name}": topic["answer"] for game in rules for name, topic in rules[game].items()})
