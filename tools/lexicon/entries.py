"""Decides which words the lexicon knows, and how each can be read."""

from collections import defaultdict

from grammars.words.lexicon import Entry, Reading
from tools.lexicon import wordnet as topics
from tools.lexicon.forms import lemmas, usual_spellings
from tools.lexicon.sources import PLAIN_WORD, Sources
from tools.lexicon.wordnet import Sense

EVERYDAY_SIZE = 40  # a name has another reading if it is also a word this common: "rose", but not "japan"


def build_entries(sources: Sources, extra_words: set[str]) -> dict[str, Entry]:
    """Every entry, without its roots."""
    words = _known_words(sources) | extra_words
    spellings = usual_spellings(sources, words)
    entries = {}
    for word in sorted(words):
        singulars = tuple(lemmas(sources, word, "n"))
        entries[word] = Entry(
            zipf=round(sources.zipf.get(word) or _guess_zipf(sources, word), 1),
            readings=_readings(sources, word, singulars),
            singulars=singulars,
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


def _readings(sources: Sources, word: str, singulars: tuple[str, ...]) -> Reading:
    wordnet = sources.wordnet
    readings = Reading(0)
    if wordnet.common_senses(word, "n") or singulars:
        readings |= Reading.NOUN
    if wordnet.common_senses(word, "ar") or lemmas(sources, word, "a"):
        readings |= Reading.OTHER
    if wordnet.common_senses(word, "v") or lemmas(sources, word, "v"):
        readings |= Reading.VERB
        # "Knitting" can name an activity; and SCOWL's possessives show nouns newer than WordNet, such as "download".
        if word.endswith("ing") and lemmas(sources, word, "v"):
            readings |= Reading.NOUN
        if 40 <= sources.size(f"{word}'s") <= 60 and sources.size(word) >= 35:
            readings |= Reading.NOUN
    senses = [sense for sense in wordnet.senses.get(word, ()) if sense.synset.pos == "n"]
    if not readings and word in sources.sizes:
        readings = Reading.OTHER if word in wordnet.senses or sources.size(word) <= 20 else Reading.NOUN
    if senses and _names_a_kind(senses[0]) and sources.first_names.get(word, 0) < 0.2:
        return readings | Reading.NOUN
    is_first_name = word in sources.first_names
    if not (is_first_name or word in sources.capitalised or any(sense.capitalised for sense in senses)):
        return readings or Reading.NOUN
    mostly_a_name = senses[0].capitalised if senses else is_first_name or sources.size(word) > 60
    rare_otherwise = sources.size(word) > (EVERYDAY_SIZE if mostly_a_name else 60 if is_first_name else 100)
    if rare_otherwise and not any(sense.count for sense in wordnet.common_senses(word)):
        return Reading.NAME
    return readings | Reading.NAME


def _names_a_kind(sense: Sense) -> bool:
    """Whether a capitalised word stands for a kind of thing, not for one: Monday, Dalmatian, Viking, French."""
    kinds = (topics.ANIMAL, topics.ARTIFACT, topics.FOOD, topics.TIME, topics.PERSON, topics.COMMUNICATION)
    synset = sense.synset
    is_genus = any(word.startswith(("genus ", "family ", "order ", "class ")) for word in synset.words)
    is_character = any(mark in synset.definition for mark in ("mytholog", "fictional", "legend", "patron saint"))
    return sense.capitalised and synset.topic in kinds and not (synset.is_instance or is_genus or is_character)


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
