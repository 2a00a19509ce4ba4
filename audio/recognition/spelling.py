"""The one way in which the retrained decoder spells a text."""

import re
import string
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from tokenizers import Tokenizer

Tokens = tuple[int, ...]

# The decoder's own numbers for its tokens begin with these, and end with those that only a prompt holds.
END, COMMA, UNSPELT = range(3)
PROMPTING = ("<|startofprev|>", "<|startoftranscript|>", "<|en|>", "<|transcribe|>", "<|notimestamps|>")
END_NAME = "<|endoftext|>"
_FIRST = (END_NAME, ",", "!")
_SPACE = "\u0120"
_PIECES = re.compile(r"[\w']+|,")


def read_tokenizer(path: Path) -> Tokenizer:
    try:
        return Tokenizer.from_file(str(path))
    except Exception as error:  # the library raises nothing narrower
        raise ValueError(f"{path.name}: {error}") from error


def tokens_of(text: str, tokenizer: Tokenizer) -> list[int]:
    """Words and commas alone. A word has a capital only where Whisper knows it better so, as with most names."""
    tokens: list[int] = []
    for piece in _PIECES.findall(text.lower()):
        ways = [piece] if piece == "," else [f" {piece}", f" {piece.capitalize()}"]
        ways = ways[::-1] if piece.partition("'")[0] == "i" else ways
        spellings: list[list[int]] = [tokenizer.encode(way, add_special_tokens=False).ids for way in ways]
        tokens += sorted(spellings, key=len)[0]
    return tokens


def needed_tokens(words: Iterable[str], tokenizer: Tokenizer) -> list[int]:
    """Whisper's numbers for the tokens of these words and for single letters, in the order of the decoder's own."""
    letters = [*(_SPACE + letter for letter in string.ascii_letters), *string.ascii_letters, "'"]
    first, single, last = ([tokenizer.token_to_id(one) or 0 for one in kind] for kind in (_FIRST, letters, PROMPTING))
    spelling = {token for word in words if re.fullmatch("[a-z']+", word) for token in tokens_of(word, tokenizer)}
    return [*first, *sorted(spelling.union(single)), *last]


class Speller:
    """Between text and the decoder's own numbers."""

    def __init__(self, tokenizer: Tokenizer, kept: Sequence[int]) -> None:
        self._tokenizer, self._kept = tokenizer, kept
        self._numbers = {token: number for number, token in enumerate(kept)}
        self._word = lru_cache(maxsize=16384)(self._spelt)
        self.writable = len(kept) - len(PROMPTING)  # how many tokens a text can have

    def tokens(self, text: str) -> Tokens:
        unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.lower()))
        return tuple(token for piece in _PIECES.findall(unaccented) for token in self._word(piece))

    def text(self, tokens: Tokens) -> str:
        return str(self._tokenizer.decode([self._kept[token] for token in tokens]).lower().strip(" ,"))

    def prompt(self, hinted: Tokens) -> Tokens:
        before_hints, *start = range(self.writable, len(self._kept))
        return (*[before_hints] * bool(hinted), *hinted, *start)

    def _spelt(self, word: str) -> Tokens:
        """A token that was not kept is spelt by its letters."""
        kept: list[int | None] = []
        for token in tokens_of(word, self._tokenizer):
            letters = re.findall(f"{_SPACE}?.", self._tokenizer.id_to_token(token) or "")
            kept += [token] if token in self._numbers else map(self._tokenizer.token_to_id, letters)
        return tuple(UNSPELT if token is None else self._numbers.get(token, UNSPELT) for token in kept)
