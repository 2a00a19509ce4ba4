"""Which words are likely to stand on a card."""

import math
from collections.abc import Mapping, Sequence
from functools import cache, cached_property

from audio.recognition.spotting import Way, WordList
from grammars import words
from grammars.language import load
from grammars.words.text import FUNCTION_WORDS, content_words

# A box holds cards like the deck's, things that could be answers, and other everyday words.
LIKE_THE_DECK, LIKE_AN_ANSWER, EVERYDAY, SEEN_BEFORE = 0.35, 0.45, 0.2, 1.0
EVERYDAY_WORDS, COMMONEST_ZIPF = 4000, 4.5
SMALLEST_BOX = 150  # cards; a few that were seen are not all that there is
UNHEARD_OF = 1e-6
JOINED = 0.3  # the chance of "and" before a card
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
    def word_list(self) -> WordList:
        """All that a pile is likely to be read from."""
        return WordList([*_everyday_ways(), *_ways({card: self.log_chance(card) for card in self.shown})])


def as_pile(run: Sequence[str]) -> str:
    """As the decoder would write it."""
    return ", ".join(run).replace(f", {JOINER},", f" {JOINER}")


def could_be_a_card(word: str) -> bool:
    """As "time" and "help" could, and "undo" could not."""
    return word in _answers()


def _ways(chances: Mapping[str, float]) -> list[Way]:
    return [(word, phones, chances[word]) for word in chances for phones in words.pronunciations(word)[:2]]


@cache
def _everyday_ways() -> list[Way]:
    unseen = Cards(())
    return _ways(
        {word: unseen.log_chance(word) for word in _answers() if word not in FUNCTION_WORDS}
        | {JOINER: math.log(JOINED)}
    )


@cache
def _answers() -> dict[str, float]:
    chances = zip(words.answer_vocabulary(), words.answer_prior(()).tolist(), strict=True)
    return dict(sorted(chances, key=lambda pair: -pair[1])[:EVERYDAY_WORDS])
