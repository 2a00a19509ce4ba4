"""Everything that a clip may have been, each with its clues, and the likeliest of them."""

import math
from dataclasses import dataclass, replace

import numpy as np

from grammars.hearsay import without_spellings
from grammars.intents import Intent
from host.ears.candidates import Interpretation
from host.ears.fitted import Clues, score

SOFTENING = 12.0


@dataclass(frozen=True)
class Choice:
    options: list[tuple[Interpretation, Clues]]  # one has no text: it stands for noise, and for what nobody guessed

    def chances(self, weights: Clues) -> list[float]:
        scores = np.array([score(clues, weights) for _, clues in self.options])
        return list(np.exp(scores - np.logaddexp.reduce(scores)).tolist())

    def likeliest(self, weights: Clues) -> Interpretation:
        """Its chance is that of all the texts that mean the same."""
        texts = [(option, chance) for (option, _), chance in zip(self.options, self.chances(weights), strict=True)]
        best = max(texts, key=lambda one: one[1] if one[0].text else -1)[0]
        return replace(best, chance=self.chance_of(best.intents, weights))

    def chance_of(self, intents: tuple[Intent, ...], weights: Clues) -> float:
        chances = zip(self.options, self.chances(weights), strict=True)
        meant = without_spellings(intents)
        return sum(chance for (option, _), chance in chances if without_spellings(option.intents) == meant)


def softened(fit: float) -> float:
    """A very bad fit often means only that the recogniser dropped a word."""
    return -SOFTENING * math.log1p(-fit / SOFTENING)
