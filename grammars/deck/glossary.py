"""What a card means, in words that a six-year-old knows."""

from functools import cache
from pathlib import Path

from grammars.words import normalise
from grammars.words.faults import family
from grammars.words.sameness import forms


def meaning_of(card: str) -> tuple[str, str] | None:
    """The entry that explains it, which may be another form of the word, and what that means."""
    said = normalise(card)
    if said in _glossary():
        return card, _glossary()[said]
    known = sorted(forms(said) & _glossary().keys()) or [word for word in _glossary() if _is_form_of(word, said)]
    return (known[0], _glossary()[known[0]]) if known else None


def _is_form_of(word: str, said: str) -> bool:
    return word.endswith("ing") and " " not in word and said in family(word)


@cache
def _glossary() -> dict[str, str]:
    lines = Path(__file__).with_name("glossary.tsv").read_text(encoding="utf-8").splitlines()
    return {normalise(card): meaning for card, meaning in (line.split("\t") for line in lines if line[0] != "#")}
