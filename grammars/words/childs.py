"""A child's own form of a word: doggy for dog, telly for television."""

import re
from functools import cache

from grammars.language import load
from grammars.words.lexicon import FAMILIAR_ZIPF, zipf
from grammars.words.sameness import forms
from grammars.words.text import closed_up, normalise


def same_for_a_child(one: str, other: str) -> bool:
    return not _grown_up(one).isdisjoint(_grown_up(other))


def _grown_up(word: str) -> set[str]:
    """An ending is taken off only where the whole is no word of its own, so "party" is not "part"."""
    said = closed_up(normalise(word))
    own = forms(said) | {said, said.removesuffix("s")}
    if zipf(said) < FAMILIAR_ZIPF and (stem := re.sub(r"(ie|ey|y)s?$", "", said)) != said:
        own |= {one for one in (stem, f"{stem}e", re.sub(r"(.)\1$", r"\1", stem)) if zipf(one) >= FAMILIAR_ZIPF}
    return own | {_groups()[form] for form in own if form in _groups()}


@cache
def _groups() -> dict[str, str]:
    groups = [[closed_up(word) for word in group.split(", ")] for group in load("childs-words")["groups"]]
    return {word: group[0] for group in groups for word in group}
