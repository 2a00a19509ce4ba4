"""Why an answer may not be given to a pile."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from grammars.words.lexicon import FAMILIAR_ZIPF, OBSCURE_ZIPF, WordClass, look_up, zipf
from grammars.words.prior import fits
from grammars.words.sameness import forms, homophones, is_slip
from grammars.words.text import NUMBER_WORDS, closed_up, content_words, normalise, parts

PLAIN_HALF_ZIPF = 3.5


@dataclass(frozen=True)
class Fault:
    reason: Literal["on_card", "same_root", "verb", "name", "composed"]
    word: str
    card: str = ""


def fault(word: str, cards: Sequence[str], *, names_allowed: bool = False, heard: bool = False) -> Fault | None:
    """What is wrong with an answer, if anything. Doubt favours the players.

    A typed word is judged as spelt. A `heard` one could be any word that sounds like it.
    """
    word = normalise(word)
    if not word:
        return None
    if not heard:
        return _card_fault(word, cards) or _kind_fault(word, names_allowed)
    if _readings(closed_up(word)) & WordClass.NOUN and (zipf(closed_up(word)) > OBSCURE_ZIPF or not look_up(word)):
        word = closed_up(word)  # a space cannot be heard
    spellings = [word, *(other for other in homophones(word) if _is_familiar(other))]
    on_cards = [_card_fault(spelling, cards) for spelling in spellings]
    legal = [
        spelling
        for spelling, found in zip(spellings, on_cards, strict=True)
        if not found and not _kind_fault(spelling, names_allowed)
    ]
    if found := next(filter(None, on_cards), None):
        other_cards = [card for card in cards if card != found.card]
        return None if any(fits(spelling, other_cards) for spelling in legal) else found
    return None if legal else _kind_fault(word, names_allowed)


def family(word: str) -> set[str]:
    """A single word's forms and roots. Two words share a root where these meet."""
    own = forms(word)
    if not any(map(look_up, own)):  # a compound that the lexicon lacks, such as "treehouse"
        halves = ((word[:cut], word[cut:]) for cut in range(3, len(word) - 3))
        own.update(*map(forms, next((pair for pair in halves if min(map(zipf, pair)) >= PLAIN_HALF_ZIPF), ())))
    return own.union(*(entry.roots for form in own | {word} if (entry := look_up(form))))


def _card_fault(word: str, cards: Sequence[str]) -> Fault | None:
    said = _banned_words(word)
    banned = [(card, on_card) for card in cards for on_card in _banned_words(normalise(card))]
    for card, on_card in banned:
        if any(forms(part) & forms(on_card) or is_slip(part, on_card) for part in said):
            return Fault("on_card", word, card)
    for card, on_card in banned:
        if any(family(part) & family(on_card) for part in said):
            return Fault("same_root", word, card)
    return None


def _banned_words(text: str) -> list[str]:
    words = content_words(text)
    return [*words, closed_up(text)] if len(words) > 1 and look_up(closed_up(text)) else words


def _kind_fault(word: str, names_allowed: bool) -> Fault | None:
    if word.startswith("to ") and len(parts(word)) == 2 and WordClass.VERB in _readings(word[3:]):
        return Fault("verb", word)
    readings = _readings(word)
    is_name, has_legal_reading = WordClass.NAME in readings, bool(readings & (WordClass.NOUN | WordClass.OTHER))
    if is_name and not has_legal_reading:
        return None if names_allowed else Fault("name", word)
    if _is_composed(word):
        # In a Challenge, several words that the lexicon does not know may be a title.
        may_be_title = names_allowed and (is_name or not readings)
        return None if may_be_title else Fault("composed", word)
    return Fault("verb", word) if WordClass.VERB in readings and not has_legal_reading else None


def _is_composed(word: str) -> bool:
    """Several words, unless they are a number, or one word typed apart: "sun flower", "t-shirt", "yo-yo"."""
    words = parts(word)
    if len(words) == 1 or NUMBER_WORDS.issuperset(set(words) - {"and"}):
        return False
    if " " in word and look_up(word):
        return not look_up("-".join(words)) or _all_whole_words(words)
    if look_up(closed_up(word)) and _readings(closed_up(word)) != WordClass.NAME and _is_familiar(closed_up(word)):
        return False
    return _all_whole_words(words) if look_up("-".join(words)) or "-" in word else True


def _all_whole_words(words: list[str]) -> bool:
    return len(words) > 2 or (len(set(words)) > 1 and all(len(word) > 2 and _is_familiar(word) for word in words))


def _is_familiar(word: str) -> bool:
    return zipf(word) >= FAMILIAR_ZIPF


def _readings(word: str) -> WordClass:
    entry = look_up(word)
    return entry.readings if entry else WordClass(0)
