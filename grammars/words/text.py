"""Brings typed and recognised text to one plain form."""

import re
import unicodedata

ARTICLES = frozenset({"a", "an", "the"})
FUNCTION_WORDS = ARTICLES | frozenset(
    """
    about and are as at be by can do does for from has have in into is it its my not of on or some someone something
    that these this to very what when where which who with without you your
    """.split()  # noqa: SIM905
)

_SMALL_NUMBERS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen
    """.split()  # noqa: SIM905
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SCALES = {10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
NUMBER_WORDS = frozenset((*_SMALL_NUMBERS, *_TENS, *_SCALES.values()))
_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "\u2019": "'", "\u2018": "'", "\u2010": "-", "&": " and "})


def normalise(text: str) -> str:
    """Lower case, with no article, accents or punctuation, and numbers spelt out: "The 2 Cafés!" is "two cafes"."""
    text = _without_accents(_without_accents(text).casefold()).translate(_LIGATURES)
    text = re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)", "", text)
    words = " ".join(map(_spell_out, _words(text))).split()
    while len(words) > 1 and words[0] in ARTICLES:
        del words[0]
    if len(words) == 2 and words[0] == "one" and words[1] in _SCALES.values():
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
    spelt = _number(int(found[1]))
    if not found[2]:
        return spelt
    return re.sub(r"[a-z]+$", lambda last: _ORDINALS.get(last[0], re.sub("y$", "ie", last[0]) + "th"), spelt)


def _number(value: int) -> str:
    for scale, name in _SCALES.items():
        if value >= scale:
            count, rest = divmod(value, scale)
            return f"{_number(count)} {name} {_number(rest)}" if rest else f"{_number(count)} {name}"
    if value < 20:
        return _SMALL_NUMBERS[value]
    tens, units = divmod(value, 10)
    return f"{_TENS[tens - 2]}-{_SMALL_NUMBERS[units]}" if units else _TENS[tens - 2]
