"""Brings typed and transcribed text to the plain words that phrases are matched on.

Phrases go through the same steps as what players say, so neither needs to spell out case, contractions,
articles, plurals or digits.
"""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cache

from grammars.language import load
from grammars.words.numbers import NUMBERS

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*|\d{1,6}(?:\.\d{1,2}\b|st|nd|rd|th)?|[&+%]")  # noqa: RUF001
_PAUSE = re.compile(r"[,.;:!?…—–\n]| - ")  # noqa: RUF001


@dataclass(frozen=True)
class Token:
    word: str
    start: int  # where it stands in the text, so that cards and names keep their spelling
    end: int
    after_pause: bool = False


def tokenise(text: str, *, heard: bool = True) -> tuple[Token, ...]:
    """What was `heard` may have "for" where "four" was meant; a phrase means what it says."""
    spelling = load("spelling")
    tokens = [
        Token(word, start, end)
        for found in _WORD.finditer(text)
        for word, start, end in _expand(_plain(found[0]), found.start(), found.end())
    ]
    kept = [token for token in (_respell(tokens) if heard else tokens) if token.word not in spelling["ignored"]]
    if heard and not kept:
        kept = [replace(token, word=word) for token in tokens if (word := spelling["emphatic"].get(token.word))]
    tokens = []
    for token in kept:
        word = _singular(str(NUMBERS.get(token.word, token.word)))
        pause = bool(tokens and _PAUSE.search(text, tokens[-1].end, token.start))
        tokens.append(Token(word, token.start, token.end, pause))
        _join_number(tokens)
    return tuple(tokens)


@cache
def words_of(phrase: str) -> tuple[str, ...]:
    return tuple(token.word for token in tokenise(phrase, heard=False))


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(word for entry in load("word-classes")[name] for word in words_of(entry))


@cache
def key_word(word: str) -> str:
    """A word as cues see it: without its ending, and as the commonest of its synonyms."""
    return _synonyms().get(_stem(word), _stem(word))


def _stem(word: str) -> str:
    if len(word) < 4 or word in load("spelling")["unstemmed"]:
        return word
    stem = re.sub(r"(?<=...)(ing|ed|e)$", "", word)
    return stem[:-1] if len(stem) > 3 and stem[-1] == stem[-2] else stem


@cache
def _synonyms() -> dict[str, str]:
    table = load("spelling")["synonyms"]
    return {_stem(_singular(other)): _stem(word) for word, others in table.items() for other in others.split()}


def _join_number(tokens: list[Token]) -> None:
    """Fold the last token into a number that it continues, so that "two hundred and four" is neither two nor four."""
    last = tokens[-1]
    scale = (load("spelling")["scales"] | load("spelling")["groups"]).get(last.word)
    if not scale and not last.word.isdecimal():
        return
    earlier, before = ["", "", *(token.word for token in tokens[-3:-1] if not last.after_pause)][-2:]
    if scale and before.isdecimal() and len(before) <= 3:
        length, number = 2, int(before) * scale
    elif scale and before == load("spelling")["half"]:
        length, number = 2, scale // 2
    elif scale:
        length, number = 1, scale
    elif _completes(before, last.word):
        length, number = 2, int(before) + int(last.word)
    elif before == "and" and earlier.endswith("00") and _completes(earlier, last.word):
        length, number = 3, int(earlier) + int(last.word)
    else:
        return
    tokens[-length:] = [Token(str(number), tokens[-length].start, last.end, tokens[-length].after_pause)]


def _completes(round_number: str, digits: str) -> bool:
    """Whether one or two digits fill the zeros that end a number: "twenty" five, "a hundred" twelve."""
    if not round_number.isdecimal() or (len(round_number) < 3 and int(round_number) < 20):
        return False
    return len(digits) <= 2 and int(digits) > 0 and round_number.endswith("0" * len(digits))


def _plain(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.lower().replace("’", "'"))  # noqa: RUF001
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _singular(word: str) -> str:
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")) else word


def _expand(word: str, start: int, end: int) -> list[tuple[str, int, int]]:
    spelling = load("spelling")
    if word in spelling["words"]:
        return [(part, start, end) for part in spelling["words"][word].split()]
    for ending, meaning in spelling["endings"].items():
        if word.endswith(ending) and word != ending:
            return [(word.removesuffix(ending), start, end - len(ending)), (meaning, end - len(ending), end)]
    return [(word, start, end)]


def _respell(tokens: list[Token]) -> list[Token]:
    """Mend words that sound like a number, where their neighbours show that a number was meant."""
    sounds_like = load("spelling")["sounds_like"]
    words = ["", *(token.word for token in tokens), ""]
    mended = []
    for before, token, after in zip(words, tokens, words[2:], strict=False):
        if number := sounds_like["numbers"].get(token.word):
            counts = after in sounds_like["before"] and before not in sounds_like["never_after"]
            labels = before in sounds_like["after"] and after in ("", *sounds_like["then"])
            if counts or labels or before == after == "":
                mended.append(Token(number, token.start, token.end))
                continue
        mended.append(token)
    return mended
