"""Numbers in words. The words themselves are in spelling.toml."""

import re
from collections.abc import Mapping

from grammars.language import load

NUMBERS: Mapping[str, int] = load("spelling")["numbers"]
SCALES: Mapping[str, int] = load("spelling")["scales"] | load("spelling")["large_scales"]
_NAMES = {value: name for name, value in NUMBERS.items()}


def in_words(number: int) -> str:
    """Such as "two hundred twenty-one"."""
    for name in sorted(SCALES, key=SCALES.__getitem__, reverse=True):
        count, rest = divmod(number, SCALES[name])
        if count:
            return f"{in_words(count)} {name} {in_words(rest)}" if rest else f"{in_words(count)} {name}"
    return _NAMES.get(number) or f"{_NAMES[number - number % 10]}-{_NAMES[number % 10]}"


def as_ordinal(number: int) -> str:
    irregular: Mapping[str, str] = load("spelling")["ordinals"]
    return re.sub(r"[a-z]+$", lambda last: irregular.get(last[0], re.sub("y$", "ie", last[0]) + "th"), in_words(number))


def spell_number(number: int) -> str:
    """A number below a hundred, in words."""
    return in_words(number).replace("-", " ") if 0 <= number < 100 else str(number)
