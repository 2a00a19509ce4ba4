"""Everything that a clip may have been, each with its clues, and the likeliest of them."""

from dataclasses import dataclass, replace

import numpy as np

from grammars.hearsay import without_spellings
from grammars.intents import Intent
from host.ears.candidates import Interpretation
from host.ears.fitted import Clues, score
from host.ears.vocabulary import sound_of


@dataclass(frozen=True)
class Choice:
    options: list[tuple[Interpretation, Clues]]  # with no text for noise, silence, or what nobody guessed

    def chances(self, weights: Clues) -> list[float]:
        scores = np.array([score(clues, weights) for _, clues in self.options])
        return list(np.exp(scores - np.logaddexp.reduce(scores)).tolist())

    def likeliest(self, weights: Clues) -> Interpretation:
        """The likeliest meaning, in its likeliest words. Its chance is that of all the texts that mean the same."""
        heard = [
            (one, chance) for (one, _), chance in zip(self.options, self.chances(weights), strict=True) if one.text
        ]
        meanings = [gist(one.intents) for one, _ in heard]
        totals = [sum(one[1] for one, its in zip(heard, meanings, strict=True) if its == meant) for meant in meanings]
        best = max(range(len(heard)), key=lambda at: (totals[at], heard[at][1]), default=None)
        return Interpretation("") if best is None else replace(heard[best][0], chance=totals[best])


def gist(intents: tuple[Intent, ...]) -> list[object]:
    """Cards that sound the same are read back the same, and a guess at a command is for that command.

    The model of meanings may give a sentence's intents in another order than the phrases do.
    """
    plain = (one for intent in intents for one in intent.slots.get("intents", [intent]))
    meant = sorted(without_spellings(plain), key=lambda one: one.name)
    return [[*map(sound_of, one.slots["cards"])] if one.name == "cards" else one for one in meant]
