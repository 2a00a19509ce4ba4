"""Simulated players, who answer a pile from the University of South Florida's free association norms.

Nothing that is shipped was made from those norms, so they can test the dealer.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from grammars.deck.cards import builtin_answers
from grammars.words import fault, normalise
from grammars.words.faults import family
from grammars.words.lexicon import WordClass, look_up
from grammars.words.text import content_words
from tools.lexicon.norms import associations

UNHEARD_OF = 2e-4  # the strength of a link that nobody in the norms gave
SECOND_STEP = 0.3  # of a link through one other word
CONSIDERED = 30  # words that come to mind


class Player(NamedTuple):
    sharpness: float  # the higher, the more often they say the word that comes to mind most strongly
    slip: float  # times the odds of a word, for each card that the deck does not hold to be true of it


class Associations:
    def __init__(self, corpora: Path) -> None:
        cells = list(associations(corpora))
        self.words = sorted({cue for cue, _, _ in cells})
        self._place = {word: at for at, word in enumerate(self.words)}
        given = np.zeros((len(self.words),) * 2, np.float32)
        for cue, answer, people in cells:
            if answer in self._place:
                given[self._place[cue], self._place[answer]] = people
        given /= given.sum(axis=1, keepdims=True) + 1
        self._links = given + given.T
        entries = map(look_up, self.words)
        self._is_noun = np.array([bool(entry and WordClass.NOUN in entry.readings) for entry in entries])
        self.answers = cache(self._answers)

    def _called_to_mind(self, card: str) -> np.ndarray:
        said = content_words(normalise(card))
        known = [word for word in said if word in self._place] or [one for word in said for one in sorted(family(word))]
        near = self._links[[self._place[word] for word in known if word in self._place]].sum(axis=0)
        further = near[near > 0] @ self._links[near > 0]
        return np.asarray(near + SECOND_STEP * further / max(near.sum(), 1) + UNHEARD_OF)

    def _answers(self, cards: tuple[str, ...]) -> tuple[list[str], np.ndarray, np.ndarray]:
        """Legal nouns, how strongly the cards call each to mind (a logarithm), and how many cards are untrue of it."""
        strengths = np.log([self._called_to_mind(card) for card in cards]).mean(axis=0) - 99 * ~self._is_noun
        true_of = builtin_answers()
        near = [word for word in true_of if len(set(cards) - set(true_of[word])) <= len(cards) - 2]
        recalled = [self.words[at] for at in np.argsort(-strengths)[:CONSIDERED]]
        words = [word for word in dict.fromkeys(recalled + near) if not fault(word, cards)]
        called = [strengths[self._place[word]] if word in self._place else np.log(UNHEARD_OF) for word in words]
        return words, np.array(called), np.array([len(set(cards) - set(true_of.get(word, ()))) for word in words])

    def chances(self, cards: Sequence[str], player: Player) -> tuple[list[str], np.ndarray]:
        words, strengths, untrue = self.answers(tuple(cards))
        odds = np.exp(player.sharpness * (strengths - strengths.max())) * player.slip**untrue
        return words, odds / odds.sum()
