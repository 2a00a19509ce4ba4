"""Which words are likely to stand on a card."""

import math
from collections.abc import Sequence
from functools import cache, cached_property

from grammars import words
from grammars.language import load
from grammars.words.text import FUNCTION_WORDS, content_words

# A box holds cards like the deck's, things that could be answers, and other everyday words.
LIKE_THE_DECK, LIKE_AN_ANSWER, EVERYDAY, SEEN_BEFORE = 0.35, 0.45, 0.2, 1.0
EVERYDAY_WORDS, COMMONEST_ZIPF = 4000, 4.5
SMALLEST_BOX = 150  # cards; a few that were seen are not all that there is
UNHEARD_OF = 1e-6
JOINER: str = load("addressing")["joiner"]


class Cards:
    def __init__(self, deck: Sequence[str], seen: Sequence[str] = ()) -> None:
        names = {name for card in deck for name in (card.lower(), " ".join(content_words(card.lower())))}
        self.shown = dict.fromkeys(sorted(names), LIKE_THE_DECK / max(len(names), SMALLEST_BOX))
        for card in map(str.lower, seen):
            self.shown[card] = self.shown.get(card, 0) + SEEN_BEFORE / max(len(seen), SMALLEST_BOX)

    def log_chance(self, card: str) -> float:
        card = card.lower()
        everyday = EVERYDAY / EVERYDAY_WORDS * 10 ** min(words.zipf(card) - COMMONEST_ZIPF, 0)
        plain = 0 if " " in card or card in FUNCTION_WORDS else everyday + UNHEARD_OF
        return math.log(self.shown.get(card, 0) + LIKE_AN_ANSWER * _answers().get(card, 0) + plain + UNHEARD_OF**1.5)

    @cached_property
    def likely(self) -> dict[str, float]:
        """All that a pile is likely to be read from, with the chance of each."""
        return {card: math.exp(self.log_chance(card)) for card in (*_answers(), *self.shown)}


def could_be_a_card(word: str) -> bool:
    """As "time" and "help" could, and "undo" could not."""
    return word in _answers()


@cache
def _answers() -> dict[str, float]:
    chances = zip(words.answer_vocabulary(), words.answer_prior(()).tolist(), strict=True)
    return dict(sorted(chances, key=lambda pair: -pair[1])[:EVERYDAY_WORDS])
