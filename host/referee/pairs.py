"""The chance of each pair of words, from the pile's prior and from how well the pair fits the sound."""

from functools import cached_property

import numpy as np

from host.referee.candidates import Numbers, Shortlist

Named = tuple[str, float]  # a word and its probability


class Pairs:
    def __init__(self, fit: Numbers, shortlist: Shortlist) -> None:
        """`fit` is [first word, second word], in logarithms."""
        self._shortlist = shortlist
        chance = fit + np.add.outer(shortlist.prior, shortlist.prior)
        # In a match the second player has no choice of word left, only of its form.
        forms = total(np.where(shortlist.alike, shortlist.prior, -np.inf), axis=1)
        self._matching = total(np.where(shortlist.alike, chance, -np.inf), axis=1) - forms
        self._missing = np.where(shortlist.alike, -np.inf, chance)
        self.match_fit = float(total(self._matching))
        self.odds = self.match_fit - float(total(self._missing))

    @cached_property
    def agreed(self) -> list[Named]:
        """If the words match, which they are."""
        return ranked(self._matching, self._shortlist)

    @cached_property
    def differing(self) -> tuple[tuple[str, ...], float]:
        """If they do not: the likeliest two, and their probability in either order."""
        chance = np.exp(self._missing - total(self._missing))
        first, second = divmod(int(chance.argmax()), len(chance))
        alike, words = self._shortlist.alike, self._shortlist.words
        either_order = (chance + chance.T)[np.ix_(alike[first], alike[second])]
        return (words[first], words[second]), float(either_order.sum())

    @property
    def clues(self) -> list[float]:
        return [self.odds, 3 * self.agreed[0][1], 3 * self.differing[1], self.match_fit / 3]


def either_way(first: Numbers, second: Numbers) -> Numbers:
    """The fit of each pair to two streams, not knowing which voice is in which."""
    fit = np.add.outer(first, second)
    return np.asarray(np.logaddexp(fit, fit.T))


def ranked(log_chance: Numbers, shortlist: Shortlist) -> list[Named]:
    """The likeliest words, each with the probability of all its forms."""
    chance = np.exp(log_chance - total(log_chance))
    found: list[Named] = []
    while len(found) < 5 and chance.any():
        best = int(chance.argmax())
        found.append((shortlist.words[best], float(chance[shortlist.alike[best]].sum())))
        chance[shortlist.alike[best]] = 0
    return sorted(found, key=lambda named: -named[1])


def total(logarithms: Numbers, axis: int | None = None) -> Numbers:
    """The logarithm of the sum."""
    most = logarithms.max(axis=axis, keepdims=True)
    return np.asarray((most + np.log(np.exp(logarithms - most).sum(axis=axis, keepdims=True))).squeeze(axis))
