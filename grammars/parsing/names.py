"""People's names: spelt out letter by letter, and told apart by sound."""

import re
from collections.abc import Collection
from functools import cache, lru_cache

from rapidfuzz.distance import Indel

from grammars.language import load
from grammars.words.cards import sound_likeness
from grammars.words.lexicon import WordClass, look_up
from grammars.words.sounds import Phones, pronunciations

NEAR, SAME = 0.6, 0.75  # of 1: how like a name must be where a name is called for, and where any word may stand
HALF_A_NAME = 0.8
CLEAR_LEAD = 0.08  # over the next most like
SPELLING_WEIGHT = 0.9  # "Tim" is spelt more like "Tom" than it sounds
FEWEST_LETTERS = 3  # in a row, to count as spelling when nobody has said "spelt"


@cache
def first_names() -> frozenset[str]:
    return frozenset(load("first-names")["names"].split())


def is_only_a_name(word: str, *, unknown_too: bool = True) -> bool:
    """Mia is, and Hope is not."""
    entry = look_up(word.lower())
    return unknown_too and word.isalpha() if entry is None else entry.readings == WordClass.NAME


def closest_name(heard: str, names: Collection[str], least: float = NEAR) -> str | None:
    """The one name that `heard` stands for; None where none is like it, or two are about as like."""
    ranked = sorted(((name_likeness(heard, name), name) for name in set(names) if name), reverse=True)
    best, rival = [*(likeness for likeness, _ in ranked), 0.0, 0.0][:2]
    exact = next((name for name in names if name and name.casefold() == heard.casefold()), None)
    return exact or (ranked[0][1] if best >= least and best - rival >= CLEAR_LEAD else None)


@lru_cache(maxsize=2048)
def name_likeness(heard: str, name: str) -> float:
    """By sound or by spelling. Either half of "Mary Ann" nearly names her."""
    sounded = max((sound_likeness(one, other) for one in _sounds(heard) for other in _sounds(name)), default=0.0)
    spelt = SPELLING_WEIGHT * Indel.normalized_similarity(heard.casefold(), name.casefold())
    halves = re.split(r"[ -]+", name)
    in_part = max(name_likeness(heard, half) for half in halves) * HALF_A_NAME if len(halves) > 1 else 0.0
    return max(sounded, spelt, in_part)


def _sounds(name: str) -> tuple[Phones, ...]:
    irregular = load("names")["sounds"].get(name.casefold())
    return (tuple(irregular.split()),) if irregular else pronunciations(name)


def with_letters_joined(text: str) -> str:
    """ "It's spelt S, I, O, B, H, A, N" becomes "It's spelt Siobhan"."""
    words = list(re.finditer(r"[^\W\d_]+(?:['\u2019][^\W\d_]+)?", text))
    for first, word in enumerate(words):
        announced = any(one[0].lower() in load("names")["spelling_words"] for one in words[:first])
        letters, count = _letters([one[0] for one in words[first:]], by_name=announced)
        if count >= (2 if announced else FEWEST_LETTERS):
            return text[: word.start()] + letters.title() + with_letters_joined(text[words[first + count - 1].end() :])
    return text


def _letters(words: list[str], *, by_name: bool) -> tuple[str, int]:
    """The letters that the words begin with, and how many words they take."""
    named = load("names")["letters"] if by_name else {}
    letters, times, count = "", 1, 0
    for place, word in enumerate(map(str.lower, words), 1):
        if word == load("names")["twice"] and times == 1:
            times = 2
        elif len(word) == 1 or word in named:
            doubled_u = times == 2 and word in named and named[word] == "u"
            letters, times, count = letters + ("w" if doubled_u else named.get(word, word) * times), 1, place
        else:
            break
    return letters, count
