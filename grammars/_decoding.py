"""Bytes of a user's file to text."""

import re
from typing import NamedTuple

WINDOWS = "windows-1252"  # Excel's plain "CSV"
_ENCODINGS = ("utf-8", "utf-16le", "utf-16be", WINDOWS)


class Decoded(NamedTuple):
    text: str  # with \n for every line end
    encoding: str


def decoded(content: bytes) -> Decoded:
    """Raises ValueError, with the line and the mend, for any other encoding and for what is not text."""
    from bs4.dammit import UnicodeDammit  # only here: most hosts have no file to read

    found = UnicodeDammit(content, user_encodings=["utf-8", WINDOWS])
    text = re.sub(r"\r\n?", "\n", found.unicode_markup or "")
    if "\0" in text or text.startswith(("%PDF", "{\\rtf")):
        raise ValueError("is not plain text")
    if content and (found.original_encoding not in _ENCODINGS or found.contains_replacement_characters):
        line = content.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
        raise ValueError(f"line {line}: this is not UTF-8, UTF-16 or Windows-1252 text")
    return Decoded(text, found.original_encoding or "utf-8")
