"""The one way in which the retrained decoder spells a text."""

import re

from tokenizers import Tokenizer

_PIECES = re.compile(r"[\w']+|,")


def tokens_of(text: str, tokenizer: Tokenizer) -> list[int]:
    """Words and commas alone. A word has a capital only where Whisper knows it better so, as with most names."""
    tokens: list[int] = []
    for piece in _PIECES.findall(text.lower()):
        ways = [piece] if piece == "," else [f" {piece}", f" {piece.capitalize()}"]
        ways = ways[::-1] if piece.partition("'")[0] == "i" else ways
        spellings: list[list[int]] = [tokenizer.encode(way, add_special_tokens=False).ids for way in ways]
        tokens += sorted(spellings, key=len)[0]
    return tokens
