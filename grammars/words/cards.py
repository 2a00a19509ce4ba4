"""Finds the card that a typed or misheard name stands for."""

from collections.abc import Iterable

from rapidfuzz.distance import Levenshtein

from grammars.words.lexicon import EVERYDAY_ZIPF, zipf
from grammars.words.sameness import same_word
from grammars.words.sounds import Phones, pronunciations
from grammars.words.text import content_words, normalise

LEAST_LIKENESS = 0.75
# Sounds that a recogniser confuses: one for another counts as half a difference.
_NEIGHBOURS = (
    "P B",
    "T D",
    "K G",
    "F V TH DH",
    "S Z",
    "SH ZH CH JH",
    "M N NG",
    "AA AO AH AW",
    "AE EH EY",
    "IH IY",
    "OW UH UW",
    "ER R",
)
BROAD_SOUNDS = {phone: group for group in _NEIGHBOURS for phone in group.split()}


def closest_card(text: str, known_cards: Iterable[str]) -> str | None:
    """The known card meant by `text`, by spelling and then by sound; None where none is, or two are as close.

    An everyday word is never taken for a card that only resembles it: "light" is not "night".
    """
    said = normalise(text)
    # Of cards that differ only by a mark, the one that is spelt just so comes last, and wins.
    cards = {normalise(card): card for card in sorted(known_cards, key=lambda card: card.lower() == text.lower())}
    if not said or said in cards:
        return cards.get(said) if said else None
    gist = " ".join(content_words(said))
    for plain, card in cards.items():
        if same_word(said, plain) or same_word(gist, " ".join(content_words(plain))):
            return card
    least = 1.0 if zipf(said) >= EVERYDAY_ZIPF else LEAST_LIKENESS
    likeness = {card: _likeness(said, plain) for plain, card in cards.items()}
    best = max(likeness.values(), default=0.0)
    closest = [card for card in likeness if likeness[card] == best]
    return closest[0] if best >= least and len(closest) == 1 else None


def _likeness(a: str, b: str) -> float:
    return max((sound_likeness(x, y) for x in pronunciations(a) for y in pronunciations(b)), default=0.0)


def sound_likeness(a: Phones, b: Phones) -> float:
    broad_a, broad_b = ([BROAD_SOUNDS.get(phone, phone) for phone in phones] for phones in (a, b))
    return (Levenshtein.normalized_similarity(a, b) + Levenshtein.normalized_similarity(broad_a, broad_b)) / 2
