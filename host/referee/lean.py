"""How far one table's voices and room shift the referee's odds of a match. Children's matches sound less alike."""

from collections.abc import Iterable

import numpy as np

SPREAD = 0.5  # of the lean among tables, in log-odds; it keeps a few turns from counting for much
_TRIED = np.linspace(-2, 2, 81)


def lean(settled: Iterable[tuple[float, bool]]) -> float:
    """The likeliest shift, given past turns: the referee's unshifted log-odds, and whether the words did match."""
    cost = _TRIED**2 / (2 * SPREAD**2)
    for odds, matched in settled:
        cost += np.logaddexp(0, (odds + _TRIED) * (-1 if matched else 1))
    return float(_TRIED[cost.argmin()])
