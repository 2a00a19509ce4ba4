"""Cutting an utterance into phrases and fillers, in the cheapest way."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from grammars.data import load
from grammars.grammar import COMMANDS, counting, grammar
from grammars.templates import ANY, Node, collect
from grammars.tokens import Token, words_of
from grammars.utterance import UNKNOWN_COST, Utterance, word_list

PHRASE_COST, FILLER_COST, LEFT_OVER_COST = 1.0, 0.55, 3.0  # two fillers cost more than a phrase: "play again"
REPLY_COST = 0.78  # what the moment waits for wins a tie: with a pile in hand, "remove red" is about a card
CATCH_ALL_COST = 2.5  # for a reply that any words would fit, so that "repeat" is still a command there
CATCH_ALL = ("word", "place")
NEAR_NAME = 82  # of 100: how like a game's name a run of words must be spelt


@dataclass(frozen=True)
class Intent:
    name: str
    slots: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Reading:
    """One way to cut up the utterance so far."""

    cost: float = 0.0
    intents: tuple[Intent, ...] = ()
    taken: int = 0  # words in phrases
    left_over: tuple[str, ...] = ()
    asking: bool = False

    @property
    def weighty(self) -> bool:
        return any(COMMANDS[intent.name].weighty for intent in self.intents)


@cache
def common_words() -> frozenset[str]:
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


def read(heard: Utterance, moment: str, woke: bool) -> Reading | None:
    """The cheapest reading that has an intent."""
    best: list[dict[bool, Reading]] = [{} for _ in range(len(heard.words) + 1)]
    best[0][False] = Reading()
    for at in range(len(heard.words)):
        for end, piece in _pieces(heard, at, moment, woke) if best[at] else ():
            for before in best[at].values():
                found = bool(before.intents or piece.intents)
                if found not in best[end] or before.cost + piece.cost < best[end][found].cost:
                    best[end][found] = _joined(before, piece)
    return best[-1].get(True)


def _pieces(heard: Utterance, at: int, moment: str, woke: bool) -> Iterator[tuple[int, Reading]]:
    word = heard.words[at]
    for name, node in _starting_with(word if word in grammar().vocabulary else ANY, moment, woke):
        for end, captures, cost in node.match(heard, at):
            # Nothing that changes the score passes over a word that it does not know: "we hardly matched".
            if end > at and _may_end(name, heard, end) and not (cost >= UNKNOWN_COST and COMMANDS[name].weighty):
                intent = Intent(name, collect(captures))
                yield end, Reading(_cost(intent) + cost, (intent,), end - at)
    for kind, node in grammar().fillers.items():
        for end, _, _ in node.match(heard, at) if woke or kind == "small" else ():
            if end > at:
                yield end, Reading(FILLER_COST, asking=kind == "asking")
    if woke:
        yield at + 1, Reading(LEFT_OVER_COST, left_over=(word,))


def _may_end(name: str, heard: Utterance, end: int) -> bool:
    """A "no" that runs straight on is part of what follows: "no foul" is not a no and then a foul."""
    if end == len(heard.words):
        return True
    if name == "no" or (name == "yes" and heard.words[end - 1] != "yes"):
        return heard.tokens[end].after_pause or heard.words[end] in word_list("after_no")
    return name not in CATCH_ALL


def _cost(intent: Intent) -> float:
    if intent.name in CATCH_ALL:
        return CATCH_ALL_COST if len(intent.slots) == 1 else REPLY_COST
    return REPLY_COST if COMMANDS[intent.name].reply and intent.name != "cards" else PHRASE_COST


def _joined(before: Reading, piece: Reading) -> Reading:
    return Reading(
        before.cost + piece.cost,
        _followed_by(before.intents, piece.intents),
        before.taken + piece.taken,
        before.left_over + piece.left_over,
        before.asking or piece.asking,
    )


def _followed_by(before: tuple[Intent, ...], new: tuple[Intent, ...]) -> tuple[Intent, ...]:
    """What is said twice counts once, and "five, no, six" is six."""
    if new and [intent.name for intent in before[-2:]] == [new[0].name, "no"] and new[0].slots:
        return before[:-2] + new
    return before + tuple(intent for intent in new if intent not in before)


def mend_slips(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
    """Long unknown words that are one keystroke from a word of the grammar, and games' names misheard."""

    def mended(token: Token) -> Token:
        if len(token.word) < 5 or token.word in common_words():
            return token
        near = process.extract(token.word, _long_words(), scorer=OSA.distance, score_cutoff=1)
        return next((replace(token, word=word) for word, _, _ in near if word[0] == token.word[0]), token)

    tokens = tuple(map(mended, tokens))
    names = {"".join(words_of(name)): words_of(name) for name in load("spelling")["lists"]["game_names"]}
    for length in (2, 1):
        for at in range(len(tokens) - length + 1):
            run = [token.word for token in tokens[at : at + length]]
            near = process.extractOne("".join(run), list(names), scorer=fuzz.ratio, score_cutoff=NEAR_NAME)
            if near and not common_words().issuperset(run) and near[0][0] == run[0][0]:
                name = tuple(replace(tokens[at], word=word) for word in names[near[0]])
                return (*tokens[:at], *name, *tokens[at + length :])
    return tokens


@cache
def _long_words() -> list[str]:
    return sorted(word for word in grammar().vocabulary if len(word) >= 6)
