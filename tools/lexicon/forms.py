"""Finds what each word is a form of: plurals, verb forms, comparatives and variant spellings."""

import re
from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz.distance import Levenshtein

from grammars.words.sameness import outline
from tools.lexicon.sources import Sources

ENDINGS = {
    "n": [(r"(?<![s])s$", ""), (r"(?<=[sxzo])es$", ""), (r"(?<=[cs]h)es$", ""), ("ies$", "y"), ("men$", "man")],
    "v": [
        (r"(?<![s])s$", ""),
        (r"(?<=[sxzo])es$", ""),
        (r"(?<=[cs]h)es$", ""),
        ("ie[sd]$", "y"),
        ("(ed|ing)$", "e"),
        ("(ed|ing)$", ""),
        (r"(.)\1(ed|ing)$", r"\1"),
    ],
    "a": [("(er|est)$", "e"), ("(er|est)$", ""), ("i(er|est)$", "y"), (r"(.)\1(er|est)$", r"\1")],
}
LATIN_ENDINGS = [("a$", "um"), ("ae$", "a"), ("i$", "us"), ("a$", "on")]
PLURALS_THAT_WORDNET_LACKS = {"people": "person", "dice": "die", "pence": "penny", "women": "woman", "men": "man"}
ONLY_LOOK_PLURAL = re.compile("news|summons|species|series|lens|chaos|physics|dive|stamina|opera|cola|.*[^u]ous|.*sis")
BRITISH_TO_AMERICAN = [
    ("our", "or"),
    (r"re(?=s?$)", "er"),
    (r"(?<=[iy])s(?=e|ing|ation)", "z"),
    (r"ll(?=[eio])", "l"),
    (r"[ao]e(?=[a-z]{2})", "e"),
    ("ence", "ense"),
    (r"ogue(?=s?$)", "og"),
    (r"mme(?=s?$)", "m"),
    ("ough", "ow"),
    ("oul", "ol"),
    ("grey", "gray"),
    ("tyre", "tire"),
    ("gaol", "jail"),
    (r"que(?=s?$)", "ck"),
]
# One short syllable doubles its last letter before a vowel: "hoping" is not a form of "hop".
WOULD_DOUBLE = re.compile(r"(qu|[^aeiou])*[aeiou][^aeiouwxy]")


def lemmas(sources: Sources, word: str, pos: str) -> list[str]:
    """The words of one part of speech that `word` could be an inflection of."""
    wordnet = sources.wordnet
    found = list(wordnet.irregular[pos].get(word, ()))
    if word in found or (pos == "n" and ONLY_LOOK_PLURAL.fullmatch(word)):
        return []
    if pos == "n" and word in PLURALS_THAT_WORDNET_LACKS:
        return [PLURALS_THAT_WORDNET_LACKS[word]]
    synonyms = {other for sense in wordnet.common_senses(word, "n") for other in sense.synset.words}
    for ending, replacement in LATIN_ENDINGS if pos == "n" else ():
        found += synonyms & {re.sub(ending, replacement, word)} - {word}
    for ending, replacement in ENDINGS[pos]:
        stem, changed = re.subn(ending, replacement, word)
        undoubled = word.removeprefix(stem) in ("ed", "ing", "er", "est") and WOULD_DOUBLE.fullmatch(stem)
        if changed and len(stem) > 1 and not undoubled:
            found.append(stem)

    def is_lemma(stem: str) -> bool:
        if len(stem) < 3 and sources.size(stem) > 35:
            return False
        is_newer_noun = pos == "n" and stem in sources.sizes and stem not in wordnet.senses and len(stem) > 3
        return is_newer_noun or bool(wordnet.common_senses(stem, pos))

    return sorted({stem for stem in found if is_lemma(stem)}, key=lambda stem: (sources.size(stem), stem))


def usual_spellings(sources: Sources, words: Iterable[str]) -> dict[str, str]:
    """Each variant spelling's commonest form: "colour" gives "color"."""
    known = set(words)
    variants: dict[str, set[str]] = defaultdict(set)
    for first, second in _variant_pairs(sources, known):
        joined = variants[first] | variants[second] | {first, second}
        variants.update(dict.fromkeys(joined, joined))
    usual = {
        word: max(group, key=lambda variant: (sources.zipf.get(variant, 0), -sources.size(variant), variant))
        for word, group in variants.items()
    }
    return {word: spelling for word, spelling in usual.items() if word != spelling}


def _variant_pairs(sources: Sources, known: set[str]) -> Iterable[tuple[str, str]]:
    for word in sources.regional & known:
        for british, american in BRITISH_TO_AMERICAN:
            other = re.sub(british, american, word)
            if (
                other != word
                and other in sources.sizes
                and (other in sources.regional or len(other) > 4 or other == american)
            ):
                yield word, other
    for word in known:
        for sense in sources.wordnet.common_senses(word)[:3]:
            for other in sense.synset.words:
                if other != word and other in known and _spelt_two_ways(sources, word, other):
                    yield word, other


def _spelt_two_ways(sources: Sources, word: str, synonym: str) -> bool:
    """Whether `word` is a regional or rarer spelling of its synonym."""
    is_regional, shortest = word in sources.regional, min(len(word), len(synonym))
    if not (word + synonym).isalpha() or shortest < 2 or not (is_regional or sources.size(word) > 35):
        return False
    distance = Levenshtein.distance(word, synonym)
    if set(sources.stressed.get(word, ())) & set(sources.stressed.get(synonym, ())):
        return distance <= 3
    consonants = {re.sub("[ah]|(?<=f)j", "", outline(spelling)) for spelling in (word, synonym)}
    if len(consonants) > 1 or word.endswith(("y", "ia")) != synonym.endswith(("y", "ia")):
        return False
    if shortest > 5:
        return distance <= (3 if is_regional and shortest > 6 else 2)
    # Short words lie close together by chance (mummy, mammy), so the two must mean the same first of all.
    first_senses = {sense.synset for spelling in (word, synonym) for sense in sources.wordnet.senses[spelling][:1]}
    is_rare = sources.size(word) >= 55 and shortest > 4
    return (
        distance <= 2
        and len(first_senses) == 1
        and (is_rare or (is_regional and word.rstrip("e")[-1] == synonym.rstrip("e")[-1]))
    )
