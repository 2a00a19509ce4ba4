"""An age that is slipped in beside a name: "Lily, who is six, and Tom" means "Lily and Tom, Lily is six"."""

import re
from collections.abc import Collection
from functools import cache

from grammars.language import load
from grammars.parsing.names import first_names, is_only_a_name
from grammars.words.numbers import NUMBERS


def with_ages_last(text: str, players: Collection[str]) -> str:
    told: list[str] = []

    def moved(found: re.Match[str]) -> str:
        name = found["name"]
        is_capital = name.istitle() and found.start("name") > 0
        if not (is_capital or is_only_a_name(name, unknown_too=False) or name.title() in (*players, *first_names())):
            return found[0]
        told.append(load("names")["age_clause"].format(name=name.title(), age=found["age"]))
        return name.title()

    for pattern in _patterns():
        text = pattern.sub(moved, text)
    return ", ".join([text.rstrip(" ,.!"), *told]) if told else text


@cache
def _patterns() -> list[re.Pattern[str]]:
    parts = {"NAME": r"\b(?P<name>[^\W\d_]+)\b", "AGE": rf"\b(?P<age>\d\d?|{'|'.join(NUMBERS)})\b"}
    spelt_out = (re.sub("NAME|AGE", lambda part: parts[part[0]], one) for one in load("names")["ages_beside_names"])
    return [re.compile(pattern, re.IGNORECASE) for pattern in spelt_out]
