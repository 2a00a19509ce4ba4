"""Whether two answers are one word."""

import re

from rapidfuzz.distance import OSA

from grammars.words.lexicon import Reading, look_up
from grammars.words.sounds import pronunciations
from grammars.words.text import closed_up, normalise, parts

_PLURAL_ENDINGS = (("s$", ""), ("es$", ""), ("ies$", "y"))
_ALIKE_LETTERS = (
    ("ph", "f"),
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
    if entry and entry.readings != Reading.NAME:
        singulars = set(entry.singulars)
    elif entry:
        singulars = set()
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
    if look_up(typed) or min(len(typed), len(meant)) < 3 or not (typed + meant).isalpha():
        return False
    distance = OSA.distance(typed, meant)
    if not look_up(meant):
        return distance == 1 and len(meant) > 5
    if distance <= (2 if len(meant) > 8 else 1):
        return True
    if distance <= (3 if len(meant) > 6 else 2) and _outline(typed) == _outline(meant):
        return True
    return distance <= 4 and not set(pronunciations(typed)).isdisjoint(pronunciations(meant))


def _same(a: str, b: str) -> bool:
    forms_a, forms_b = forms(a) | {a}, forms(b) | {b}
    if forms_a & forms_b or any(forms_b.intersection(homophones(form)) for form in forms_a):
        return True
    return any(is_slip(a, form) for form in forms_b) or any(is_slip(b, form) for form in forms_a)


def _outline(word: str) -> str:
    """What is left of a word once the choices that bad spellers get wrong are taken out."""
    for letters, replacement in _ALIKE_LETTERS:
        word = re.sub(letters, replacement, word)
    return word
