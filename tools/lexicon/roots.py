"""Finds the simpler words that a player can see in a word: bake in baker, sun and flower in sunflower.

Spelling only proposes a root. It stands where WordNet ties the two meanings together, or where the affix or the
stress leaves little doubt; so there is no car in carpet and no corn in corner. corrections.tsv has the last word.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from rapidfuzz.distance import Prefix

from grammars.words.lexicon import Entry, WordClass
from tools.lexicon.entries import unstressed
from tools.lexicon.forms import WOULD_DOUBLE, lemmas
from tools.lexicon.sources import Sources, read_rows
from tools.lexicon.wordnet import Sense

CORRECTIONS = Path(__file__).with_name("corrections.tsv")

# These are rarely anything else when a whole word stands beside them.
CLEAR_SUFFIXES = ("ness", "less", "ful", "ship", "hood", "like", "ly", "ish", "able", "dom", "ward", "wards", "ism")
CLEAR_PREFIXES = ("un", "non", "anti", "semi", "super", "mini", "micro", "multi", "mega", "ultra", "tele", "mis")
SUFFIXES = CLEAR_SUFFIXES + tuple(
    """
    er or ar ist ian an ant ent ee eer ier ster ess ress ette let ling ie y ey ery ry ary ory ing ed en n age al ial
    ic ical ous ious ive ative ion ation ition ment ance ence ancy ency cy ity ty th ure ice ize ise ify ate ible
    some ese ine est arium
    """.split()  # noqa: SIM905
)
PREFIXES = (*CLEAR_PREFIXES, "re", "dis", "in", "im", "il", "ir", "pre", "sub", "en", "em", "de", "co", "bi", "tri")
PREFIXES += ("inter", "mid", "a", "be", "fore", "auto", "bio", "uni", "hemi", "kilo", "centi", "milli")
# In a compound these place the other half, and make no family of their own: upstairs is no kin to update.
PARTICLES = frozenset({"up", "out", "off", "in", "on", "over", "under", "down", "by", "after"})
NEVER_ROOTS = frozenset("the and for her his was were are has not per did had its ins with thou thee".split())  # noqa: SIM905


class RootFinder:
    def __init__(self, sources: Sources, entries: dict[str, Entry]) -> None:
        self.sources, self.entries, self.wordnet = sources, entries, sources.wordnet
        self.corrections = {word: roots.replace("-", "").split() for word, roots in read_rows(CORRECTIONS)}
        self.bases = cache(self._bases)
        self.meaning = cache(self._meaning)

    def roots(self, word: str) -> tuple[str, ...]:
        """A word's bases, their bases and so on, in their usual spelling."""
        found, waiting = {word}, [word]
        while waiting:
            new = self.bases(waiting.pop()) - found
            found |= new
            waiting += new
        return tuple(sorted({self.entries[root].spelling or root for root in found - {word}} - {word}))

    def _bases(self, word: str) -> set[str]:
        entry = self.entries[word]
        if word in self.corrections:
            return {root for root in self.corrections[word] if root in self.entries}
        if not word.isalpha():
            return set()
        if entry.spelling:
            return {entry.spelling}
        bases = set(entry.singulars)
        if word not in self.wordnet.senses:
            bases.update(lemmas(self.sources, word, "v"), lemmas(self.sources, word, "a"))
        if not bases:
            bases.update(self.linked(word))
            bases.update(base for base, clear in self.affixed(word) if clear or self.tied(word, base))
            for first, second in self.halves(word):
                tied = self.tied(word, first) + self.tied(word, second)
                is_sure = tied == 2 or bool(self.wordnet.common_senses(f"{first} {second}", "n"))
                if is_sure or (not bases and self._is_compound(word, first, second, tied)):
                    bases.update({first, second} - PARTICLES)
                    break
        return {base for base in bases if base in self.entries}

    def linked(self, word: str) -> Iterator[str]:
        """Shorter words that WordNet derives a main sense of this one from, where the likeness shows."""
        for sense in self._main_senses(word):
            words = [other.lower() for other in sense.synset.words]
            for pointer in sense.synset.pointers:
                if pointer.symbol in "+\\<=!" and pointer.source_word in (0, words.index(word) + 1):
                    targets = self.wordnet.synsets[pointer.target].words
                    for other in targets[pointer.target_word - 1 :][:1] if pointer.target_word else targets:
                        base = other.lower()
                        # An opposite counts only where it stands whole behind a prefix, as in "dishonest".
                        shows = (
                            word.removesuffix(base) in PREFIXES if pointer.symbol == "!" else _look_alike(base, word)
                        )
                        if shows and self._is_simpler(base, word):
                            yield base

    def affixed(self, word: str) -> Iterator[tuple[str, bool]]:
        """Each word that this one could be made from with an affix, and whether the affix alone proves it."""
        is_name = self.entries[word].readings == WordClass.NAME
        for pos in "va":
            for lemma in lemmas(self.sources, word, pos):
                is_regular = word.endswith(("ing", "ed")) and len(lemma) > 3
                yield lemma, is_regular or (not self.wordnet.common_senses(word, "n") and pos == "v")
        for suffix in SUFFIXES:
            if word.endswith(suffix):
                for stem in filter(self._could_be_root, _stems(word.removesuffix(suffix), suffix)):
                    is_new = word not in self.wordnet.senses
                    is_clear = (suffix in CLEAR_SUFFIXES or is_new) and len(stem) > 3 and not is_name
                    yield stem, is_clear or (suffix == "y" and self._is_quality_of(word, stem))
        for prefix in PREFIXES:
            rest = word.removeprefix(prefix)
            if rest != word and self._could_be_root(rest):
                yield rest, prefix in CLEAR_PREFIXES and len(rest) > 3 and not is_name

    def halves(self, word: str) -> Iterator[tuple[str, str]]:
        for cut in range(2, len(word) - 1):
            pair = word[:cut], word[cut:]
            is_affixed = pair[1] in SUFFIXES or pair[0] in PREFIXES
            if not is_affixed and all(half in PARTICLES or self._could_be_root(half) for half in pair):
                yield pair

    def tied(self, word: str, base: str) -> bool:
        """Whether the definition of a word, or of what it is a kind of, uses the base."""
        return base not in PARTICLES and not self.meaning(word).isdisjoint(self._lemmas(base))

    def _is_quality_of(self, word: str, stem: str) -> bool:
        """Foggy, from fog: a plain adjective beside an everyday noun."""
        is_adjective = {sense.synset.pos for sense in self.wordnet.common_senses(word)} == {"a"}
        is_noun = self.sources.size(stem) <= 35 and bool(self.wordnet.common_senses(stem, "n"))
        return is_adjective and is_noun and not stem.endswith(("a", "o", "y"))

    def _is_compound(self, word: str, first: str, second: str, tied: int) -> bool:
        if self.entries[word].readings == WordClass.NAME:
            return False
        everyday = all(self.sources.size(half) <= (50 if len(half) > 4 else 35) for half in (first, second))
        if word not in self.sources.stressed:
            return bool(tied) or (everyday and min(len(first), len(second)) > 3)
        if tied:
            return everyday or self._keeps_sounds(word, first, second)
        if second in ("man", "men") or {first, second} & PARTICLES:
            return everyday and len(word) > 5 and (second[0] == "m" or self._keeps_sounds(word, first, second))
        return everyday and len(word) > 7 and self._keeps_sounds(word, first, second)

    def _keeps_sounds(self, word: str, first: str, second: str) -> bool:
        """Both halves of a true compound sound as they do alone, and each keeps a stress."""
        sounds = self.sources.stressed
        apart = {unstressed(a + b) for a in sounds.get(first, ()) for b in sounds.get(second, ())}
        return any(unstressed(phones) in apart and sum(p[-1] in "12" for p in phones) > 1 for phones in sounds[word])

    def _main_senses(self, word: str) -> list[Sense]:
        senses = self.wordnet.common_senses(word) or self.wordnet.senses.get(word, [])
        uses = sum(sense.count for sense in senses)
        first = [
            sense for sense in senses if sense.rank == min(s.rank for s in senses if s.synset.pos == sense.synset.pos)
        ]
        return [sense for sense in senses if sense in first or sense.count > uses / 5]

    def _meaning(self, word: str) -> set[str]:
        texts = []
        for sense in self._main_senses(word):
            texts += [sense.synset.definition, *sense.synset.words]
            texts += [name for above in self.wordnet.ancestors(sense.synset, 2) for name in above.words]
        used = set(re.findall("[a-z]+", " ".join(texts).lower())) - {word}
        return {lemma for other in used for lemma in self._lemmas(other) if word not in self._lemmas(other)}

    def _lemmas(self, word: str) -> set[str]:
        return _lemmas(self.sources, word)

    def _could_be_root(self, word: str) -> bool:
        return len(word) > 2 and word not in NEVER_ROOTS and self.sources.size(word) <= 50

    def _is_simpler(self, base: str, word: str) -> bool:
        if base not in self.entries or not base.isalpha():
            return False
        return (len(base), -self.entries[base].zipf, base) < (len(word), -self.entries[word].zipf, word)


@cache
def _lemmas(sources: Sources, word: str) -> set[str]:
    return {word, *lemmas(sources, word, "n"), *lemmas(sources, word, "v")}


def _stems(rest: str, suffix: str) -> Iterator[str]:
    """The words that lose or change their last letter to become `rest` before a suffix."""
    before_vowel = suffix[0] in "aeiouy"
    if not (before_vowel and WOULD_DOUBLE.fullmatch(rest)):
        yield rest
    if before_vowel:
        yield rest + "e"
        if len(rest) > 3 and rest[-1] == rest[-2]:
            yield rest[:-1]
        if len(rest) > 3:
            yield from (rest + ending for ending in "yoa")
    if rest.endswith("i"):
        yield rest[:-1] + "y"


def _look_alike(base: str, word: str) -> bool:
    """Strong and strength do; sun and solar do not."""
    shared = Prefix.similarity(base, word)
    consonants = [re.sub("(?<=.)[aeiouy]", "", text) for text in (base, word)]
    return base in word or shared >= max(3, min(5, len(base) - 2)) or consonants[1].startswith(consonants[0])
