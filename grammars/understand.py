"""From an utterance to what it asks for.

A sentence that corrects itself is first brought to its last version. Without the wake word, every word must then
belong to a phrase that counts in the moment. After it, the model of meanings stands behind the phrases.
"""

from collections.abc import Collection
from functools import cache, lru_cache

from grammars.intents import Intent
from grammars.language import ENGLISH, Language, load
from grammars.meaning.sentence import meant
from grammars.parsing.ages import with_ages_last
from grammars.parsing.corrections import last_version
from grammars.parsing.names import with_letters_joined
from grammars.parsing.reading import CATCH_ALL, common_words, read
from grammars.parsing.tokens import tokenise
from grammars.parsing.utterance import Utterance
from grammars.words.numbers import spell_number

LONGEST_UTTERANCE = 400  # characters
_OPEN_ENDED = (*CATCH_ALL, "cards", "replace_card", "add_card", "remove_card")  # their examples are only examples


def understand(
    text: str,
    moment: str,
    *,
    woke: bool,
    names: Collection[str] = (),
    language: Language = ENGLISH,
    cards: tuple[str, ...] = (),
    guess: bool = True,
) -> list[Intent]:
    """The intents of an utterance, in order, or none.

    `names` are those of the players and teams, and `cards` the table's own, where known. Without `guess` the model is
    not consulted, which is quicker and understands less.
    """
    if len(text) > LONGEST_UTTERANCE:
        return []

    def understood(heard: Utterance) -> list[Intent]:
        if woke:
            return meant(heard, moment, guess=guess)
        best, asked = read(heard, moment, woke=False), text.rstrip().endswith("?")
        return list(best.intents) if best and not (asked and best.weighty) else []  # "Ready?" is for the table

    return understood(last_version(_utterance(text, tuple(names), language, cards), moment, understood))


def left_over(
    text: str,
    moment: str,
    *,
    woke: bool,
    names: Collection[str] = (),
    language: Language = ENGLISH,
    cards: tuple[str, ...] = (),
) -> int:
    """How many words fit no phrase, for choosing between two hearings of one utterance."""
    heard = _utterance(text, tuple(names), language, cards)
    reading = read(heard, moment, woke)
    return len(reading.left_over if reading else heard.words)


@lru_cache(maxsize=16)  # an utterance keeps its readings, and the ears ask several things about each
def _utterance(text: str, names: tuple[str, ...], language: Language, cards: tuple[str, ...]) -> Utterance:
    joined = with_ages_last(with_letters_joined(text), names)
    return Utterance(joined, tokenise(joined), names, common_words(language), language, cards)


@cache
def phrases(moment: str, *, woke: bool, language: Language = ENGLISH) -> tuple[str, ...]:
    """Short plain phrases that count in a moment, commonest first, for recognisers that score a list."""
    now = language.moments[moment]
    usual = () if now.closed else load("moments")["usual"]
    intents = (*now.bare, *now.expected, *usual) if woke else now.bare
    numbers = [spell_number(number) for number in range(now.numbers[0], now.numbers[1] + 1)]
    examples = (example for name in intents if name not in _OPEN_ENDED for example in language.commands[name].say)
    spoken = (example.replace("#", number).replace(",", "") for example in examples for number in numbers)
    return tuple(dict.fromkeys(phrase for phrase in spoken if phrase.islower()))
