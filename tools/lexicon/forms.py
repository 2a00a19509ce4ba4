"""Finds what each word is a form of: plurals, verb forms, comparatives and variant spellings."""

import re
from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz.distance import Levenshtein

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
PLURALS_THAT_WORDNET_LACKS = {"people": "person", "dice": "die", "pence": "penny", "women": "woman", "men": "man"}
SINGULAR_IN_S = re.compile(r"(news|summons|species|series|lens|chaos|cosmos|pathos|.*[^u]ous|.*sis)")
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
    (r"que(?=s?$)", "ck"),
]
# One short syllable doubles its last letter before a vowel: "hoping" is not a form of "hop".
WOULD_DOUBLE = re.compile(r"(qu|[^aeiou])*[aeiou][^aeiouwxy]")


def lemmas(sources: Sources, word: str, pos: str) -> list[str]:
    """The words of one part of speech that `word` could be an inflection of."""
    wordnet = sources.wordnet
    found = list(wordnet.irregular[pos].get(word, ()))
    if word in found or (pos == "n" and SINGULAR_IN_S.fullmatch(word)):
        return []
    if pos == "n" and word in PLURALS_THAT_WORDNET_LACKS:
        return [PLURALS_THAT_WORDNET_LACKS[word]]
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
            if other != word and other in sources.sizes and (other in sources.regional or len(other) > 4):
                yield word, other
    for word in known:
        for sense in sources.wordnet.common_senses(word)[:3]:
            for other in sense.synset.words:
                if other != word and other in known and _spelt_two_ways(sources, word, other):
                    yield word, other


def _spelt_two_ways(sources: Sources, word: str, synonym: str) -> bool:
    distance = Levenshtein.distance(word, synonym)
    if not (word + synonym).isalpha():
        return False
    if set(sources.stressed.get(word, ())) & set(sources.stressed.get(synonym, ())):
        return distance <= 3
    longer, shorter = sorted((word, synonym), key=len, reverse=True)
    if longer.startswith(shorter) and longer.removeprefix(shorter) not in ("e", "l", "te", "ue", "me"):
        return False
    rare_spelling = word not in sources.stressed and sources.size(word) > 50 and len(word) > 5 and distance == 1
    close = distance <= (2 if len(shorter) > 6 else 1)
    return word[0] == synonym[0] and close and (word in sources.regional or rare_spelling)
