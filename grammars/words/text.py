"""Brings typed and recognised text to one plain form."""

import re
import unicodedata

from grammars.words.numbers import NUMBERS, SCALES, as_ordinal, in_words

ARTICLES = frozenset({"a", "an", "the"})
FUNCTION_WORDS = ARTICLES | frozenset(
    """
    about and are as at be by can do does for from has have in into is it its my not of on or some someone something
    that these this to very what when where which who with without you your
    """.split()  # noqa: SIM905
)

NUMBER_WORDS = frozenset((*NUMBERS, *SCALES))
_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "\u2019": "'", "\u2018": "'", "\u2010": "-", "&": " and "})


def normalise(text: str) -> str:
    """Lower case, with no article, accents or punctuation, and numbers spelt out: "The 2 Cafés!" is "two cafes"."""
    text = _without_accents(_without_accents(text).casefold()).translate(_LIGATURES)
    text = re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)", "", text)
    words = " ".join(map(_spell_out, _words(text))).split()
    while len(words) > 1 and words[0] in ARTICLES:
        del words[0]
    if len(words) == 2 and words[0] == "one" and words[1] in SCALES:
        del words[0]
    return " ".join(words)


def parts(text: str) -> list[str]:
    """The single words of normalised text."""
    return text.replace("-", " ").split()


def content_words(text: str) -> list[str]:
    """The words that carry the meaning of normalised text: "at night" has one."""
    words = [word.removesuffix("'s") for word in parts(text)]
    return [word for word in words if word not in FUNCTION_WORDS] or words


def closed_up(text: str) -> str:
    return re.sub(r"[-' ]", "", text)


def _without_accents(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text)
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))


def _words(text: str) -> list[str]:
    # Marks (category M) are kept because many scripts write their vowels with them.
    kept = "".join(c if c in "-'" or unicodedata.category(c)[0] in "LMN" else " " for c in text)
    return re.findall(r"[^-' ]+(?:[-'][^-' ]+)*", kept)


def _spell_out(word: str) -> str:
    found = re.fullmatch(r"([0-9]{1,12})(st|nd|rd|th)?", word)
    if not found:
        return word
    return (as_ordinal if found[2] else in_words)(int(found[1]))
