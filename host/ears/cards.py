"""Which words are likely to stand on a card, and what else a card that was read out may have been."""

import math
import re
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from grammars import words
from grammars.language import load
from grammars.words.text import ARTICLES, FUNCTION_WORDS, content_words
from host.ears.vocabulary import sound_of

# A box holds cards like the deck's, things that could be answers, and other everyday words.
LIKE_THE_DECK, LIKE_AN_ANSWER, EVERYDAY, SEEN_BEFORE = 0.35, 0.45, 0.2, 1.0
EVERYDAY_WORDS, COMMONEST_ZIPF = 4000, 4.5
SMALLEST_BOX = 150  # cards; a few that were seen are not all that there is
UNHEARD_OF = 1e-6
SWAPS = 16
JOINER: str = load("addressing")["joiner"]
_LONE_ARTICLE = re.compile(rf"([\w']+), (?:{'|'.join(sorted(ARTICLES))})(?=,)")


class Cards:
    def __init__(self, deck: Sequence[str]) -> None:
        names = {name for card in deck for name in (card.lower(), " ".join(content_words(card.lower())))}
        self.shown = dict.fromkeys(sorted(names), LIKE_THE_DECK / max(len(names), SMALLEST_BOX))

    def including(self, seen: Sequence[str]) -> "Cards":
        wider, share = copy(self), SEEN_BEFORE / max(len(seen), SMALLEST_BOX)
        wider.shown = self.shown | {card: self.shown.get(card, 0) + share for card in map(str.lower, seen)}
        return wider

    def log_chance(self, card: str) -> float:
        card = card.lower()
        everyday = EVERYDAY / EVERYDAY_WORDS * 10 ** min(words.zipf(card) - COMMONEST_ZIPF, 0)
        plain = 0 if " " in card or card in FUNCTION_WORDS else everyday + UNHEARD_OF
        return math.log(self.shown.get(card, 0) + LIKE_AN_ANSWER * _answers().get(card, 0) + plain + UNHEARD_OF**1.5)

    def alternatives(self, text: str) -> Iterator[str]:
        """`text` with one word, or two that may be one, swapped for a card that sounds alike."""
        return (pile for pile in self._swapped(text) if not _is_a_sentence(pile))

    def _swapped(self, text: str) -> Iterator[str]:
        sounds = _likely_sounds() | {card: sound_of(card) for card in self.shown}
        said = re.findall(r"[\w']+", text.lower())
        yield self.listed(said)
        for size in (1, 2):
            for first in range(len(said) - size + 1):
                before, old, after = said[:first], " ".join(said[first : first + size]), said[first + size :]
                if before and len(after) == 1 and len(sound_of(old)) <= len(sound_of(JOINER)):
                    yield self.listed([*before, JOINER, *after])
                for _, _, new in process.extract(
                    sound_of(old), sounds, scorer=Levenshtein.normalized_similarity, limit=SWAPS // size**2
                ):
                    yield self.listed([*before, new, *after])

    def listed(self, said: Sequence[str]) -> str:
        """With commas between cards, but not inside a known one such as "living room"."""
        cards, rest = [], list(said)
        while rest:
            size = next((size for size in (3, 2) if " ".join(rest[:size]) in self.shown), 1)
            cards.append(" ".join(rest[:size]))
            del rest[:size]
        return ", ".join(cards).replace(f", {JOINER},", f" {JOINER}")


def could_be_a_card(word: str) -> bool:
    """As "time" and "help" could, and "undo" could not."""
    return word in _answers()


def _is_a_sentence(pile: str) -> bool:
    """As "answer, the, phone" is. A card has an article only at its start, or after a word such as "in"."""
    return any(before not in FUNCTION_WORDS for before in _LONE_ARTICLE.findall(pile))


@cache
def _answers() -> dict[str, float]:
    chances = zip(words.answer_vocabulary(), words.answer_prior(()).tolist(), strict=True)
    return dict(sorted(chances, key=lambda pair: -pair[1])[:EVERYDAY_WORDS])


@cache
def _likely_sounds() -> dict[str, str]:
    return {word: sound_of(word) for word in _answers()}
