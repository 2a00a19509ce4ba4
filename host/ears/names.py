"""What a clip may have been if it holds people's names, which recognisers write down as other words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise, product

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from audio.recognition.ctc import PHONE_IDS
from grammars.language import load
from grammars.parsing.names import is_only_a_name
from grammars.words.cards import BROAD_SOUNDS
from host.ears.cards import JOINER
from host.ears.vocabulary import sound_of

# How widely it searches. The recognisers then choose.
NAMES_A_PLACE, LISTS_KEPT, LONGEST_NAME = 4, 16, 10  # the last in sounds
LIKE_A_NAME = 0.4  # the share of its sounds
A_NAME = 2  # as much as one wrong sound, or else a long name would be cut into short ones


def about_players(names: Iterable[str]) -> list[str]:
    return [phrase.format(name=name) for name in names if name for phrase in load("names")["about_a_player"]]


def with_hints(text: str, names: Sequence[str]) -> Iterator[str]:
    """With players, and cards that are in view: "skip neve" may have been "skip Niamh"."""
    for words in (r"(?<!\S)(\w+)", r"(?<!\S)(?=(\w+ \w+))"):
        for found, name in product(re.finditer(words, text), filter(None, names)):
            if (
                found[1] != name.lower()
                and Levenshtein.normalized_similarity(*map(sound_of, (found[1], name))) >= LIKE_A_NAME
            ):
                yield text[: found.start(1)] + name + text[found.end(1) :]


def is_first_name(name: str) -> bool:
    return all(part.title() in _first_names() for part in re.split("[ -]", name))


def with_first_names(text: str, *, setting_up: bool, due: bool) -> Iterator[str]:
    """ "We are in great popular rows" may have been "we are Ingrid, Pablo and Rose"."""
    patterns = [(pattern, False) for pattern in load("names")["one_name"]]
    patterns += [(pattern, True) for pattern in [*load("names")["several_names"] * setting_up, *["(.+)"] * due]]
    for pattern, several in patterns:
        if found := re.search(rf"\b{pattern}", text, re.IGNORECASE):
            for names in _cut_into_names(found[1], several=several):
                listed = f" {JOINER} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
                yield text[: found.start(1)] + listed + text[found.end(1) :]
            return


def _cut_into_names(text: str, *, several: bool) -> list[tuple[str, ...]]:
    """The lists of names that sound most like the text. A word that can only be a name may stay as it is."""
    sound = sound_of(text)
    own = {word: sound_of(word) for word in re.findall(r"[A-Z][a-z]+", text.title()) if is_only_a_name(word)}
    known = _first_names() | own
    names, size = [*known], len(sound)
    places = [(start, end) for start in range(size) for end in range(start + 2, min(start + LONGEST_NAME, size) + 1)]
    places = places if several else [(0, size)]
    if not (size and places):
        return []
    pieces = [sound[start:end] for start, end in places]
    to_names, to_joiner = _distances(pieces, [*known.values()]), _distances(pieces, [sound_of(JOINER)])[:, 0]
    reached: list[dict[tuple[str, ...], float]] = [{(): 0.0}, *({} for _ in sound)]
    for (start, end), costs, joiner_cost in zip(places, to_names, to_joiner, strict=True):
        ways = [
            (names[at], float(costs[at]))
            for at in np.argsort(costs, kind="stable")[: LISTS_KEPT if not several else NAMES_A_PLACE]
        ]
        for before in _cheapest(reached[start]):
            closing = before[-1:] == (JOINER,)
            if closing and end < size:
                continue
            for name, cost in [*ways, *[(JOINER, float(joiner_cost))] * (bool(before) and end < size)]:
                if name not in before:
                    total, longer = reached[start][before] + cost + (name != JOINER) * A_NAME, (*before, name)
                    reached[end][longer] = min(total, reached[end].get(longer, total))
    lists = map(_as_people, _cheapest(reached[size]))
    return [one for one in dict.fromkeys(lists) if (len(one) > 1) == several]


def _as_people(words: tuple[str, ...]) -> tuple[str, ...]:
    """Mary and then Ann are Mary Ann."""
    people: list[str] = []
    for before, word in pairwise(("", *words)):
        if before.lower() in load("names")["double_first"] and word.lower() in load("names")["double_second"]:
            people[-1] += f" {word}"
        elif word != JOINER:
            people.append(word)
    return tuple(people)


def _cheapest(costs: dict[tuple[str, ...], float]) -> list[tuple[str, ...]]:
    return sorted(costs, key=costs.__getitem__)[:LISTS_KEPT]


def _distances(sounds: Sequence[str], others: Sequence[str]) -> np.ndarray:
    """Sounds that are easily confused differ by half as much as others."""
    broad = [[one.translate(_broadly()) for one in side] for side in (sounds, others)]
    exact, rough = (process.cdist(*sides, scorer=Levenshtein.distance) for sides in ((sounds, others), broad))
    return np.asarray(exact + rough)


@cache
def _broadly() -> dict[int, int]:
    return {
        ord("A") + PHONE_IDS[phone]: ord("A") + PHONE_IDS[group.split()[0]] for phone, group in BROAD_SOUNDS.items()
    }


@cache
def _first_names() -> dict[str, str]:
    return {name: sound_of(name) for name in load("first-names")["names"].split()}
