"""Whether two answers are one word."""

import re

from rapidfuzz.distance import OSA

from grammars.words.lexicon import FAMILIAR_ZIPF, OBSCURE_ZIPF, look_up, zipf
from grammars.words.sounds import all_pronunciations, pronunciations
from grammars.words.text import closed_up, normalise, parts

_PLURAL_ENDINGS = (("s$", ""), ("es$", ""), ("ies$", "y"))
_ALIKE_LETTERS = (
    ("ph", "f"),
    ("(?<=..i)(t?ch|d?ge)$", "j"),
    ("^(kn|gn|pn)", "n"),
    ("^wr", "r"),
    ("^([rw])h", r"\1"),
    ("c(?=[eiy])|z", "s"),
    ("g(?=[eiy])", "j"),
    ("ck|q|c(?!h)", "k"),
    ("x", "ks"),
    (r"(.)\1", r"\1"),
    ("(?<=[^aeiou])le$", "el"),
    ("(?<=...)e$", ""),
    ("[aeiouy]+", "a"),
)


def same_word(a: str, b: str) -> bool:
    """Plurals, variant spellings, words that sound alike and typing slips are; synonyms and relatives are not."""
    a, b = normalise(a), normalise(b)
    if not a or not b:
        return False
    if _same(a, b) or _same(closed_up(a), closed_up(b)):
        return True
    first, second = parts(a), parts(b)
    return len(first) == len(second) > 1 and all(map(_same, first, second))


def forms(word: str) -> set[str]:
    """A normalised word with its singulars, all in their usual spelling."""
    entry = look_up(word)
    if entry:
        singulars = set(entry.singulars)
    else:
        singulars = {re.sub(ending, stem, word) for ending, stem in _PLURAL_ENDINGS if len(word) > 3}
    return {usual_spelling(form) for form in {word} | singulars}


def usual_spelling(word: str) -> str:
    entry = look_up(word)
    return entry.spelling if entry and entry.spelling else word


def homophones(word: str) -> tuple[str, ...]:
    entry = look_up(word)
    return entry.homophones if entry else ()


def is_slip(typed: str, meant: str) -> bool:
    """Whether `typed` is no word, but lies a keystroke from `meant` or spells its sound."""
    if min(len(typed), len(meant)) < 3 or not (typed + meant).isalpha():
        return False
    distance = OSA.distance(typed, meant)
    if look_up(typed):
        # Nobody means "calender", a press for cloth.
        is_obscure = zipf(typed) <= OBSCURE_ZIPF and zipf(meant) > FAMILIAR_ZIPF and len(meant) > 4
        return is_obscure and distance == 1 and outline(typed) == outline(meant)
    if not look_up(meant):
        return distance == 1 and len(meant) > 5
    if distance <= (2 if len(meant) > 8 or sorted(typed) == sorted(meant) else 1):
        return True
    if distance <= (3 if max(len(typed), len(meant)) > 6 else 2) and outline(typed) == outline(meant):
        return True
    return distance <= 4 and _sound_alike(typed, meant)


def _same(a: str, b: str) -> bool:
    forms_a, forms_b = forms(a) | {a}, forms(b) | {b}
    if forms_a & forms_b or any(forms_b.intersection(homophones(form)) for form in forms_a):
        return True
    # The dictionary lacks the sound of some real words, such as "currant".
    is_guessed = a not in all_pronunciations() or b not in all_pronunciations()
    if is_guessed and outline(a) == outline(b) and _sound_alike(a, b):
        return True
    return any(is_slip(a, form) for form in forms_b) or any(is_slip(b, form) for form in forms_a)


def _sound_alike(a: str, b: str) -> bool:
    return not set(pronunciations(a)).isdisjoint(pronunciations(b))


def outline(word: str) -> str:
    """What is left of a word once the choices that bad spellers get wrong are taken out."""
    for letters, replacement in _ALIKE_LETTERS:
        word = re.sub(letters, replacement, word)
    return word
