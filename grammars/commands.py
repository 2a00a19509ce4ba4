"""From an utterance to what it asks for.

An utterance is cut into phrases and fillers in the cheapest way that leaves no word over, so one sentence can hold
several intents. Without the wake word nothing less will do. After it, what cannot be cut up whole is tried with
typing slips mended, then as a question about the rules, and last with a few words left over.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from grammars.data import load
from grammars.grammar import COMMANDS, MOMENTS, counting, grammar
from grammars.guide import things_to_say
from grammars.questions import is_question, topics_of
from grammars.templates import ANY, Node, collect
from grammars.tokens import Token, spell_number, tokenise
from grammars.utterance import Utterance, word_list

__all__ = ["MOMENTS", "Intent", "phrases", "things_to_say", "understand"]

LONGEST_UTTERANCE = 400  # characters
PHRASE_COST, FILLER_COST, LEFT_OVER_COST = 1.0, 0.4, 3.0
CATCH_ALL_COST = 1.5  # more for a reply that any words would fit, so that "repeat" is still a command there


@dataclass(frozen=True)
class Intent:
    name: str
    slots: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class _Reading:
    """One way to cut up the utterance so far."""

    cost: float = 0.0
    intents: tuple[Intent, ...] = ()
    taken: int = 0  # words in phrases
    left_over: tuple[str, ...] = ()
    asking: bool = False


def understand(text: str, moment: str, *, woke: bool, names: Collection[str] = ()) -> list[Intent]:
    """The intents of an utterance, in order, or none. `names` are those of the players and teams, where known."""
    if len(text) > LONGEST_UTTERANCE:
        return []
    heard = Utterance(text, tokenise(text), names, _common_words())
    best = _read(heard, moment, woke)
    if woke and (best is None or best.left_over) and (mended := _mend_slips(heard.tokens)) != heard.tokens:
        again = _read(Utterance(text, mended, names, _common_words()), moment, woke)
        best = again if again and not again.left_over else best
    asked = text.rstrip().endswith("?")
    if best and not best.left_over and not _only_asks(best, asked and (not woke or is_question(heard.words))):
        return list(best.intents)
    if not woke or MOMENTS[moment].closed:
        return []
    question = asked or is_question(heard.words)
    if question and (topics := topics_of(heard)):
        number = next((int(word) for word in heard.words if word.isdecimal()), None)
        return [Intent("rule", {"topics": topics, "number": number})]
    if best and _can_pick_out(best, question):
        return list(best.intents)
    return [Intent("rule", {"topics": ()})] if question and len(heard.words) > 2 else []


@cache
def phrases(moment: str, *, woke: bool) -> tuple[str, ...]:
    """Short plain phrases that count in a moment, commonest first, for recognisers that score a list."""
    now = MOMENTS[moment]
    usual = () if now.closed else load("moments")["usual"]
    intents = (*now.bare, *now.expected, *usual) if woke else now.bare
    numbers = [spell_number(number) for number in range(now.numbers[0], now.numbers[1] + 1)]
    examples = (example for name in intents if name not in _OPEN_ENDED for example in COMMANDS[name].say)
    spoken = (example.replace("#", number).replace(",", "") for example in examples for number in numbers)
    return tuple(dict.fromkeys(phrase for phrase in spoken if phrase.islower()))


_CATCH_ALL = ("word", "place")
_OPEN_ENDED = (*_CATCH_ALL, "cards", "replace_card", "add_card", "remove_card")  # their examples are only examples


@cache
def _common_words() -> frozenset[str]:
    lists = ("not_names", "doubts", "question_starts", "never_cards")
    return grammar().vocabulary.union(*map(word_list, lists))


@cache
def _starting_with(word: str, moment: str, woke: bool) -> tuple[tuple[str, Node], ...]:
    counts = counting(moment, woke)
    return tuple(
        (command.name, node)
        for command, node in grammar().phrases
        if command.name in counts and (word in node.firsts or ANY in node.firsts)
    )


def _read(heard: Utterance, moment: str, woke: bool) -> _Reading | None:
    """The cheapest reading that has an intent."""
    best: list[dict[bool, _Reading]] = [{} for _ in range(len(heard.words) + 1)]
    best[0][False] = _Reading()
    for at in range(len(heard.words)):
        for end, piece in _pieces(heard, at, moment, woke) if best[at] else ():
            for before in best[at].values():
                found = bool(before.intents or piece.intents)
                if found not in best[end] or before.cost + piece.cost < best[end][found].cost:
                    best[end][found] = _joined(before, piece)
    return best[-1].get(True)


def _pieces(heard: Utterance, at: int, moment: str, woke: bool) -> Iterator[tuple[int, _Reading]]:
    word = heard.words[at]
    for name, node in _starting_with(word if word in grammar().vocabulary else ANY, moment, woke):
        for end, captures, cost in node.match(heard, at):
            if end > at and (name not in _CATCH_ALL or end == len(heard.words)):
                extra = CATCH_ALL_COST if name in _CATCH_ALL and len(captures) == 1 else 0.0
                yield end, _Reading(PHRASE_COST + cost + extra, (Intent(name, collect(captures)),), end - at)
    for kind, node in grammar().fillers.items():
        for end, _, _ in node.match(heard, at) if woke or kind == "small" else ():
            if end > at:
                yield end, _Reading(FILLER_COST, asking=kind == "asking")
    if woke:
        yield at + 1, _Reading(LEFT_OVER_COST, left_over=(word,))


def _joined(before: _Reading, piece: _Reading) -> _Reading:
    return _Reading(
        before.cost + piece.cost,
        before.intents + tuple(intent for intent in piece.intents if intent not in before.intents),
        before.taken + piece.taken,
        before.left_over + piece.left_over,
        before.asking or piece.asking,
    )


def _only_asks(reading: _Reading, asked: bool) -> bool:
    """ "Can we pass?" is not a pass, and "Ready?" across the table is not for the host."""
    return (reading.asking or asked) and any(COMMANDS[intent.name].weighty for intent in reading.intents)


def _can_pick_out(reading: _Reading, question: bool) -> bool:
    """Whether to act on phrases found among words that fit none."""
    commands = [COMMANDS[intent.name] for intent in reading.intents]
    if all(command.harmless for command in commands):
        return reading.taken > 1 or len(reading.left_over) <= 1
    if any(command.weighty or command.reply or command.section == "Replies" for command in commands):
        return False
    doubtful = not word_list("doubts").isdisjoint(reading.left_over) or (question and not reading.asking)
    return not doubtful and len(reading.left_over) <= reading.taken


def _mend_slips(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
    """Long unknown words that are one keystroke from a word of the grammar."""

    def mended(token: Token) -> Token:
        if len(token.word) < 5 or token.word in _common_words():
            return token
        near = process.extract(token.word, _long_words(), scorer=OSA.distance, score_cutoff=1)
        return next((replace(token, word=word) for word, _, _ in near if word[0] == token.word[0]), token)

    return tuple(map(mended, tokens))


@cache
def _long_words() -> list[str]:
    return sorted(word for word in grammar().vocabulary if len(word) >= 6)
