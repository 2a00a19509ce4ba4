"""How likely a text is among those of some kind, token by token, so that a search can lean towards them."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from audio.recognition.ctc import Scores
from audio.recognition.spelling import COMMA, END, Speller, Tokens

REMEMBERED = 3  # tokens
UNSEEN = 0.05  # the chance of a token that no text has
_BITS = 15  # for one token


class Wordings:
    """Counts of runs of tokens within a clause. The fewer times a run was seen, the more a shorter one counts."""

    def __init__(self, speller: Speller, clauses: Mapping[str, float], joiner: str = "") -> None:
        """`clauses` says how often each was said. A `joiner` parts two of them as a pause does."""
        self._speller, self._ends = speller, [END, COMMA, *speller.tokens(joiner)]
        spelt = [(END,) * REMEMBERED + speller.tokens(clause) + (END,) for clause in clauses]
        tokens = np.fromiter((token for one in spelt for token in one), np.int64)
        is_said = np.concatenate([np.arange(len(one)) >= REMEMBERED for one in spelt])
        times = np.repeat(list(clauses.values()), list(map(len, spelt)))[is_said]
        runs, self._counts = np.zeros(len(times), np.int64), []
        for before in range(REMEMBERED + 1):
            runs += np.roll(tokens, before)[is_said] << _BITS * before
            distinct, which = np.unique(runs, return_inverse=True)
            self._counts.append((distinct, np.bincount(which, times).astype(np.float32)))
        self._anywhere = np.full(speller.writable, UNSEEN / speller.writable, np.float32)
        self._anywhere[self._counts[0][0]] += (1 - UNSEEN) * self._counts[0][1] / times.sum()
        self._after = lru_cache(maxsize=16)(self._counted)

    def following(self, tokens: Tokens) -> Scores:
        """The probability of every token that could come next."""
        latest = [END] * REMEMBERED
        for token in tokens[-REMEMBERED:]:
            latest = [END] * REMEMBERED if token in self._ends else [token, *latest[:-1]]
        return self._after(tuple(latest))

    def log_chance(self, text: str) -> float:
        tokens = (*self._speller.tokens(text), END)
        return float(np.log([self.following(tokens[:at])[token] for at, token in enumerate(tokens)]).sum())

    def _counted(self, latest: Tokens) -> Scores:
        chances, run = self._anywhere.copy(), 0
        for before, token in enumerate(latest, 1):
            run += token << _BITS * before
            runs, counts = self._counts[before]
            seen = slice(*np.searchsorted(runs, [run, run + (1 << _BITS)]))
            if seen.start == seen.stop:
                break
            kinds = np.minimum(counts[seen], 1).sum()  # Witten and Bell's estimate of how often something new comes
            total = kinds + counts[seen].sum()
            chances *= kinds / total
            chances[runs[seen] - run] += counts[seen] / total
        chances[self._ends] = chances[END]
        return chances
