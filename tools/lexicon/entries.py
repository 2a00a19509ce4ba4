"""Decides which words the lexicon knows, and how each can be read."""

import calendar
from collections import defaultdict

from grammars.words.lexicon import Entry, WordClass
from grammars.words.text import parts
from tools.lexicon import wordnet as topics
from tools.lexicon.forms import lemmas, usual_spellings
from tools.lexicon.sources import PLAIN_WORD, Sources
from tools.lexicon.wordnet import Sense

EVERYDAY_SIZE = 40  # a name has another reading if it is also a word this common: "rose", but not "japan"
COMMON_NAME_SHARE = 0.02
FAMOUS_ZIPF = 3.4
DAYS_AND_MONTHS = frozenset(name.lower() for name in (*calendar.day_name, *calendar.month_name))  # but not feasts
# Model-labelled, where WordNet's senses mislead.
ALSO_THINGS = frozenset({"bible", "internet", "jacuzzi", "labrador", "lego", "mafia", "sellotape", "velcro", "wifi"})
ONLY_NAMES = frozenset({"batman", "elvis", "john", "peter", "sherlock", "superman", "tesla"})


def build_entries(sources: Sources, extra_words: frozenset[str]) -> dict[str, Entry]:
    """Every entry, without its roots."""
    words = _known_words(sources) | extra_words | ALSO_THINGS
    spellings = usual_spellings(sources, words)
    entries = {}
    for word in sorted(words):
        readings = _readings(sources, word)
        entries[word] = Entry(
            zipf=round(sources.zipf.get(word) or _guess_zipf(sources, word), 1),
            readings=readings,
            singulars=() if readings == WordClass.NAME else tuple(lemmas(sources, word, "n")),
            spelling=spellings.get(word, ""),
        )
    for word, homophones in _homophones(sources, entries).items():
        entries[word] = entries[word]._replace(homophones=homophones)
    return entries


def build_sounds(sources: Sources, entries: dict[str, Entry]) -> dict[str, list[str]]:
    """Pronunciations without stress, the noun's first. A variant spelling borrows those of the usual one."""
    sounds = {}
    for word in sources.stressed.keys() | entries.keys():
        spelling = word if word in sources.stressed else entries[word].spelling
        if spelling in sources.stressed:
            ordered = _as_noun(sources, spelling) + sources.stressed[spelling]
            sounds[word] = list(dict.fromkeys(map(unstressed, ordered)))
    return sounds


def unstressed(phones: tuple[str, ...]) -> str:
    return " ".join(phone.rstrip("012") for phone in phones)


def _known_words(sources: Sources) -> set[str]:
    words = {word for word in sources.sizes if not word.endswith("'s")}
    words |= {word for word, size in sources.capitalised.items() if size <= 60 and not word.endswith("'s")}
    words |= {name for name, share in sources.first_names.items() if share >= 0.003 or name in sources.zipf}
    words |= {word for word in sources.abbreviations if sources.zipf.get(word, 0) >= 3}
    for lemma, senses in sources.wordnet.senses.items():
        parts = lemma.replace("-", " ").split()
        if len(parts) == 1:
            if lemma in sources.zipf or any(not sense.capitalised for sense in senses):
                words.add(lemma)
        elif len(parts) <= 3 and all(sources.zipf.get(part, 0) >= 2.8 for part in parts):
            words.add(lemma)
    return {word for word in words if PLAIN_WORD.fullmatch(word)}


def _guess_zipf(sources: Sources, word: str) -> float:
    size = sources.size(word)
    return 2.0 if size <= 35 else 1.6 if size <= 50 else 1.0


def _readings(sources: Sources, word: str) -> WordClass:
    if word in ALSO_THINGS:
        return WordClass.NOUN
    readings = _common_readings(sources, word)
    senses = [sense for sense in sources.wordnet.senses.get(word, ()) if sense.synset.pos == "n"]
    if _names_a_kind(sources, word, senses):
        return readings | WordClass.NOUN
    if not (word in sources.first_names or word in sources.capitalised or any(sense.capitalised for sense in senses)):
        return readings or WordClass.NOUN
    return WordClass.NAME if word in ONLY_NAMES or _is_only_a_name(sources, word, senses) else readings | WordClass.NAME


def _common_readings(sources: Sources, word: str) -> WordClass:
    """How a word can be read without a capital."""
    wordnet = sources.wordnet
    readings = WordClass(0)
    nouns = wordnet.common_senses(word, "n")
    is_freak = word in wordnet.irregular["v"] and sources.size(f"{word}'s") > 60 and not any(s.count for s in nouns)
    if (nouns and not is_freak) or lemmas(sources, word, "n"):  # "sang" is not meant as a name for ginseng
        readings |= WordClass.NOUN
    if wordnet.common_senses(word, "ar") or lemmas(sources, word, "a"):
        readings |= WordClass.OTHER
    if wordnet.common_senses(word, "v") or lemmas(sources, word, "v"):
        readings |= WordClass.VERB
        # "Knitting" can name an activity; and SCOWL's possessives show nouns newer than WordNet, such as "download".
        is_activity = word.endswith("ing") and lemmas(sources, word, "v")
        if is_activity or (40 <= sources.size(f"{word}'s") <= 60 and sources.size(word) >= 35):
            readings |= WordClass.NOUN
    if not readings and word in sources.sizes:
        return WordClass.OTHER if word in wordnet.senses or sources.size(word) <= 20 else WordClass.NOUN
    return readings


def _names_a_kind(sources: Sources, word: str, senses: list[Sense]) -> bool:
    """Whether a capitalised word stands for a kind of thing, not for one: Monday, Dalmatian, Viking, X-ray."""
    if not senses or not senses[0].capitalised or senses[0].synset.is_instance:
        return False
    synset = senses[0].synset
    if (synset.topic == topics.TIME and word.lower() in DAYS_AND_MONTHS) or len(parts(word)[0]) == 1:
        return True
    if word.upper() in synset.words:  # UFO and DNA, but not NASA
        return synset.topic not in (topics.GROUP, topics.LOCATION)
    is_genus = any(name.startswith(("genus ", "family ", "order ", "class ")) for name in synset.words)
    is_character = any(mark in synset.definition for mark in ("mytholog", "fiction", "legend", "patron saint"))
    is_also_one = word in sources.first_names or any(sense.synset.is_instance for sense in senses)
    if is_genus or is_character or (is_also_one and synset.topic == topics.PERSON and not word.endswith("an")):
        return False
    kinds = (topics.ANIMAL, topics.ARTIFACT, topics.FOOD, topics.PERSON, topics.COMMUNICATION)
    return synset.topic in kinds and sources.first_names.get(word, 0) < COMMON_NAME_SHARE


def _is_only_a_name(sources: Sources, word: str, senses: list[Sense]) -> bool:
    """Whether a name's other readings are too rare to be meant: nobody says "Berlin" for a kind of carriage."""
    stems = lemmas(sources, word, "n") + lemmas(sources, word, "v")
    if any(sense.synset.is_instance for sense in senses) and stems and not sources.wordnet.common_senses(word):
        return sources.zipf.get(word, 0) > max(sources.zipf.get(stem, 0) for stem in stems) + 0.5  # Mars, not "mar"
    if sources.size(word) <= EVERYDAY_SIZE or any(sense.count for sense in sources.wordnet.common_senses(word)):
        return False
    is_common_name = sources.first_names.get(word, 0) >= COMMON_NAME_SHARE
    mostly_a_name = not senses or senses[0].capitalised
    if sources.size(word) > 60:
        return mostly_a_name or is_common_name
    is_famous = sources.zipf.get(word, 0) >= FAMOUS_ZIPF and any(sense.synset.is_instance for sense in senses)
    return mostly_a_name and (is_common_name or is_famous)


def _as_noun(sources: Sources, word: str) -> list[tuple[str, ...]]:
    """Where a noun and a verb differ in stress, the noun's comes earlier: the DEsert, to deSERT."""

    def stressed_syllable(phones: tuple[str, ...]) -> int:
        return "".join(phone[-1] for phone in phones if phone[-1].isdigit()).find("1") % 99

    sounds = sources.stressed[word]
    earliest = min(map(stressed_syllable, sounds))
    return [phones for phones in sounds if stressed_syllable(phones) == earliest]


def _homophones(sources: Sources, entries: dict[str, Entry]) -> dict[str, tuple[str, ...]]:
    by_sound = defaultdict(set)
    for word, entry in entries.items():
        if word in sources.stressed and word.isalpha() and (sources.size(word) <= 55 or entry.zipf >= 3):
            for phones in _as_noun(sources, word):
                by_sound[unstressed(phones)].add(word)
    alike: dict[str, set[str]] = defaultdict(set)
    for words in by_sound.values():
        for word in words:
            alike[word] |= words - {word}
    return {word: tuple(sorted(others, key=lambda w: (-entries[w].zipf, w))) for word, others in alike.items()}
