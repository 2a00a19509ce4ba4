"""Chooses the words that could be said as answers, and groups those that count as one."""

import re

from grammars.words.lexicon import Entry, WordClass
from grammars.words.text import FUNCTION_WORDS
from tools.lexicon.sources import Sources
from tools.lexicon.wordnet import CONCRETE, PERSON, Sense

# The least Zipf frequency at which each kind of word is taken.
LEAST_ZIPF = {"thing": 2.2, "noun": 2.9, "plural thing": 2.9, "plural": 3.8, "other": 3.4, "name": 3.8}
COMPOSED = frozenset(
    re.split(
        r",\s+",
        """alarm clock, credit card, fairy tale, fire engine, fire truck, french fries, guinea pig, hot chocolate,
        hot dog, ice cream, ice cube, light bulb, living room, orange juice, palm tree, peanut butter, polar bear,
        post office, roller coaster, sleeping bag, swimming pool, t-shirt, teddy bear, traffic light,
        washing machine""",
    )
)


def choose_vocabulary(sources: Sources, entries: dict[str, Entry], wanted: set[str]) -> dict[str, str]:
    """Each answer, with the word whose meaning it shares: itself, or its singular or usual spelling."""
    chosen = wanted | COMPOSED
    for word, entry in entries.items():
        kind = _kind(sources, word, entry)
        if kind and entry.zipf >= LEAST_ZIPF[kind] and word in sources.stressed:
            chosen.add(word)
    heads = {word: _head(sources, entries, word) for word in chosen if word in entries}
    return dict(sorted((heads | {head: head for head in heads.values()}).items()))


def group_answers(words: list[str], entries: dict[str, Entry], sounds: dict[str, list[str]]) -> list[int]:
    """One number a word, shared by plurals, spellings and homophones.

    Sameness does not chain (rose sounds like rows, the plural of row), so each sound follows its commonest word.
    """
    commonest = {}
    for word in sorted(words, key=lambda word: (entries[word].readings != WordClass.NAME, entries[word].zipf, word)):
        commonest[sounds.get(word, [word])[0]] = word

    def leader(word: str) -> str:
        other = commonest[sounds[word][0]] if word in sounds and sounds[word][0] in commonest else word
        word = other if other in entries[word].homophones else word
        return entries[word].spelling or word

    groups: dict[str, int] = {}
    numbers = []
    for word in map(leader, words):
        singulars = entries[word].singulars
        singular = max(
            singulars, key=lambda s: (not word.endswith("ves") or "f" in s[-2:], entries[s].zipf), default=word
        )
        numbers.append(groups.setdefault(leader(singular), len(groups)))
    return numbers


def main_sense(sources: Sources, word: str) -> Sense | None:
    """The sense most likely meant on a card or as an answer: nouns count for more than verbs."""
    senses = sources.wordnet.senses.get(word, [])
    weights = {"n": 4, "a": 3, "v": 1, "r": 1}
    return max(
        senses,
        key=lambda sense: (sense.count + 1) * weights[sense.synset.pos] / (1 + 2 * sense.capitalised),
        default=None,
    )


def _kind(sources: Sources, word: str, entry: Entry) -> str | None:
    if not word.isalpha() or len(word) < 2 or word in FUNCTION_WORDS or (len(word) == 2 and sources.size(word) > 20):
        return None
    if entry.readings == WordClass.NAME:
        return "name" if word in sources.wordnet.senses or word in sources.first_names else None
    is_plural = bool(entry.singulars) and word not in sources.wordnet.senses
    sense = main_sense(sources, entry.singulars[0] if is_plural else word)
    if sense is None:
        return "noun" if sources.size(word) <= 50 and entry.readings & WordClass.NOUN and not is_plural else None
    if min(sources.size(word), sources.capitalised.get(word, 100)) > 55:
        return None
    if sense.synset.pos != "n":
        return None if is_plural or sense.synset.pos == "r" else "other"
    if sense.synset.topic in CONCRETE or (sense.synset.topic == PERSON and sources.size(word) <= 35):
        return "plural thing" if is_plural else "thing"
    return "plural" if is_plural else "noun"


def _head(sources: Sources, entries: dict[str, Entry], word: str) -> str:
    entry = entries[word]
    has_own_meaning = bool(sources.wordnet.common_senses(word, "n")) and word.endswith("s")
    if entry.singulars and not has_own_meaning:
        irregular = sources.wordnet.irregular["n"].get(word, ())
        word = next((singular for singular in entry.singulars if singular in irregular), entry.singulars[0])
    return entries[word].spelling or word if word in entries else word
