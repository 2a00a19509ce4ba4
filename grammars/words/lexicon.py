"""The shipped tables of words and their sounds, which tools/lexicon builds."""

import gzip
import re
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from enum import IntFlag
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, Self

DATA = Path(__file__).parent / "data"
OBSCURE_ZIPF, FAMILIAR_ZIPF, EVERYDAY_ZIPF = 1.0, 2.0, 3.0


class WordClass(IntFlag):
    NOUN = 1
    VERB = 2
    NAME = 4
    OTHER = 8  # adjectives, adverbs and small words


class Entry(NamedTuple):
    zipf: float
    readings: WordClass
    singulars: tuple[str, ...] = ()  # "leaves" has leaf and leave
    spelling: str = ""  # the usual one, where this is a variant
    homophones: tuple[str, ...] = ()  # commonest first
    roots: tuple[str, ...] = ()  # every simpler word that can be seen in this one

    def to_row(self) -> str:
        lists = (",".join(self.singulars), self.spelling, ",".join(self.homophones), ",".join(self.roots))
        return "\t".join((str(self.zipf), str(self.readings.value), *lists)).rstrip()

    @classmethod
    def from_row(cls, row: str) -> Self:
        zipf, readings, singulars, spelling, homophones, roots = (row.split("\t") + [""] * 4)[:6]
        return cls(
            float(zipf), WordClass(int(readings)), _listed(singulars), spelling, _listed(homophones), _listed(roots)
        )


class SortedFile(Mapping[str, str]):
    """Sorted lines of "key, tab, value", searched where they lie: a tenth of the memory of a dict."""

    def __init__(self, path: Path) -> None:
        self._text = gzip.decompress(path.read_bytes()) + b"\n"
        self._starts = array("I", (line.start() for line in re.finditer(b".+", self._text)))

    def __getitem__(self, key: str) -> str:
        opening, text = key.encode(errors="replace") + b"\t", self._text
        index = bisect_left(self._starts, opening, key=lambda start: text[start : start + len(opening)])
        if index == len(self) or not text.startswith(opening, start := self._starts[index]):
            raise KeyError(key)
        return text[start + len(opening) : text.index(b"\n", start)].decode()

    def __iter__(self) -> Iterator[str]:
        return (self._text[start : self._text.index(b"\t", start)].decode() for start in self._starts)

    def __len__(self) -> int:
        return len(self._starts)


@cache
def table(name: str) -> SortedFile:
    return SortedFile(DATA / f"{name}.tsv.gz")


@lru_cache(maxsize=4096)
def look_up(word: str) -> Entry | None:
    row = table("words").get(word)
    return None if row is None else Entry.from_row(row)


def zipf(word: str) -> float:
    """How common a word is: log10 of its uses in a billion words. "Dog" has about 5, an unknown word 0."""
    entry = look_up(word.lower())
    return entry.zipf if entry else 0.0


def _listed(field: str) -> tuple[str, ...]:
    return tuple(field.split(",")) if field else ()
