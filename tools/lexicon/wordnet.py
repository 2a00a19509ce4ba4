"""Reads Princeton WordNet 3.0's database files."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
SENSE_KEY_TYPES = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}

# Some of the lexicographer files that every synset is filed under.
ANIMAL, ARTIFACT, BODY, COMMUNICATION, FOOD, GROUP, LOCATION = 5, 6, 8, 10, 13, 14, 15
OBJECT, PERSON, PHENOMENON, PLANT, SHAPE, SUBSTANCE, TIME = 17, 18, 19, 20, 25, 27, 28
CONCRETE = frozenset({ANIMAL, ARTIFACT, BODY, FOOD, OBJECT, PLANT, SUBSTANCE})


@dataclass(frozen=True)
class Pointer:
    symbol: str
    target: str
    source_word: int  # from 1; 0 where the pointer joins whole synsets
    target_word: int


@dataclass(frozen=True)
class Synset:
    key: str
    topic: int
    words: tuple[str, ...]
    pointers: tuple[Pointer, ...]
    definition: str

    @property
    def pos(self) -> str:
        return self.key[0]

    @property
    def is_instance(self) -> bool:
        return any(pointer.symbol == "@i" for pointer in self.pointers)


@dataclass(frozen=True)
class Sense:
    synset: Synset
    rank: int  # from 0, within its part of speech, commonest first
    count: int  # how often it was met in WordNet's tagged texts
    capitalised: bool


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.synsets = {synset.key: synset for pos in FILES for synset in _read_synsets(folder, pos)}
        senses = defaultdict(list)
        for line in (folder / "index.sense").read_text().splitlines():
            sense_key, offset, number, count = line.split()
            lemma, kind = sense_key.replace("_", " ").split("%")
            synset = self.synsets[SENSE_KEY_TYPES[kind[0]] + offset]
            senses[lemma].append(Sense(synset, int(number) - 1, int(count), lemma not in synset.words))
        self.senses = {lemma: sorted(found, key=lambda sense: sense.rank) for lemma, found in senses.items()}
        self.irregular = {pos: _read_irregular(folder / f"{FILES[pos]}.exc") for pos in "nva"}

    def common_senses(self, word: str, parts_of_speech: str = "nvar") -> list[Sense]:
        """The senses in which a word is written without a capital."""
        return [s for s in self.senses.get(word, ()) if not s.capitalised and s.synset.pos in parts_of_speech]

    def related(self, synset: Synset, *symbols: str) -> list[Synset]:
        return [self.synsets[pointer.target] for pointer in synset.pointers if pointer.symbol in symbols]

    def ancestors(self, synset: Synset, depth: int) -> list[Synset]:
        parents = self.related(synset, "@", "@i") if depth else []
        return parents + [above for parent in parents for above in self.ancestors(parent, depth - 1)]


def _read_synsets(folder: Path, pos: str) -> Iterator[Synset]:
    for line in (folder / f"data.{FILES[pos]}").read_text().splitlines():
        if line.startswith(" "):
            continue
        head, _, gloss = line.partition("|")
        fields = head.split()
        pointers_at = 4 + 2 * int(fields[3], 16)
        words = tuple(re.sub(r"\(.*\)$", "", word).replace("_", " ") for word in fields[4:pointers_at:2])
        pointers = []
        for start in range(pointers_at + 1, pointers_at + 1 + 4 * int(fields[pointers_at]), 4):
            symbol, offset, kind, ends = fields[start : start + 4]
            pointers.append(Pointer(symbol, kind.replace("s", "a") + offset, int(ends[:2], 16), int(ends[2:], 16)))
        yield Synset(pos + fields[0], int(fields[1]), words, tuple(pointers), gloss.split('"')[0].strip(" ;:"))


def _read_irregular(path: Path) -> dict[str, list[str]]:
    forms = defaultdict(list)
    for line in path.read_text().splitlines():
        form, *lemmas = (word.replace("_", " ") for word in line.split())
        forms[form] += lemmas
    return dict(forms)
