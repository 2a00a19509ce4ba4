"""How much typed text is taken at once. Comparing words costs the square of their length."""

from collections.abc import Iterator
from typing import IO, AnyStr

LONGEST_REQUEST = 100_000  # bytes
LONGEST_LINE = 1000  # characters
LONGEST_WORD = 100


def too_long(text: str) -> str | None:
    """What is wrong with it, if anything."""
    if len(text) > LONGEST_LINE:
        return f"it is too long; keep to {LONGEST_LINE} characters"
    if any(len(word) > LONGEST_WORD for word in text.replace("/", " ").replace(",", " ").split()):
        return f"a word is too long; keep to {LONGEST_WORD} letters"
    return None


def bounded_lines(stream: IO[AnyStr]) -> Iterator[AnyStr]:
    """Of an endless line only the start is given, which is enough to refuse it, and the rest is passed over."""
    while line := stream.readline(LONGEST_REQUEST + 1):
        yield line
        while len(line) > LONGEST_REQUEST and line[-1:] not in ("\n", b"\n"):
            line = stream.readline(LONGEST_REQUEST + 1)
