"""What people say to the host, as it is pronounced. It is model-written, and one sentence in eight is held out."""

import re
from dataclasses import replace
from functools import cache
from random import Random

from grammars import words
from grammars.deck import builtin_deck
from grammars.language import COMMANDS, load
from grammars.words.numbers import spell_number
from tools.meaning.corpus import Meaning, read_meanings, versions
from tools.scenes.clips import is_held_out

WAKE_WORD: str = load("addressing")["wake_word"]
JOINER: str = load("addressing")["joiner"]
FIRST_NAMES: list[str] = load("first-names")["names"].lower().split()
_SPOKEN = {"connec'team": "connect team", "team3vs3": "team three versus three", "team3": "team three", "-": " "}


def as_spoken(text: str) -> str:
    text = text.lower()
    for written, spoken in _SPOKEN.items():
        text = text.replace(written, spoken)
    return re.sub(r"\d+", lambda digits: spell_number(int(digits[0])), text).strip(" ?")


def with_few_commas(text: str) -> str:
    """The recogniser writes a comma for a pause, but none beside "and"."""
    return re.sub(rf",? {JOINER}\b(?!'),?", f" {JOINER}", text)


class Script:
    def __init__(self, *, held_out: bool, seed: int) -> None:
        self.chance = Random(seed)
        self.meanings = [
            replace(meaning, say=(sentence,), times=1)
            for meaning in read_meanings()
            for sentence in meaning.say
            if is_held_out(sentence, 8) == held_out
        ]
        self._examples = [example for command in COMMANDS.values() for example in command.say]

    def sentence(self) -> str:
        chance = self.chance
        if chance.random() < 0.2:  # the manual's own wordings are the commonest
            return self.taught()
        if chance.random() < 0.03:  # the wake word is only spoken of
            return f"{chance.choice(load('addressing')['determiners'])} {WAKE_WORD} {self.sentence()}"
        return self.saying(chance.choice(self.meanings))

    def taught(self) -> str:
        number = self.chance.randint(1, 12 if self.chance.random() < 0.7 else 99)
        return as_spoken(self.chance.choice(self._examples).replace("#", str(number)))

    def saying(self, meaning: Meaning) -> str:
        said = next(versions(meaning, self.chance.getrandbits(32), 0))
        # The sentences were written with few names, which the recogniser must not come to expect.
        renamed = re.sub(r"\b[A-Z][a-z]+\b(?!')", self._another_name, said)
        return as_spoken(renamed)

    def pile(self) -> str:
        chance = self.chance
        kinds = chance.choices([builtin_deck().cards, everyday_words()], (1, 2), k=chance.choice([2, 2, 3, 3, 4]))
        *first, last = (as_spoken(chance.choice(kind)) for kind in kinds)
        return ", ".join(first) + chance.choice([f" {JOINER} ", ", "]) + last

    def _another_name(self, found: re.Match[str]) -> str:
        is_swapped = found[0].lower() in FIRST_NAMES and self.chance.random() < 0.7
        return self.chance.choice(FIRST_NAMES) if is_swapped else found[0]


@cache
def everyday_words(count: int = 3000) -> list[str]:
    return [words.answer_vocabulary()[index] for index in (-words.answer_prior(())).argsort(kind="stable")[:count]]
