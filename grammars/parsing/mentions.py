"""What a sentence mentions, wherever in it that stands: an earlier turn, some players, or cards that are in play."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from grammars.intents import collect
from grammars.language import ENGLISH
from grammars.parsing.grammar import parser
from grammars.parsing.questions import inquires
from grammars.parsing.reading import common_words
from grammars.parsing.templates import Match, Node
from grammars.parsing.tokens import tokenise, word_list, words_of
from grammars.parsing.utterance import Utterance
from grammars.parsing.whole import clauses_of


@dataclass(frozen=True)
class TurnMention:
    place: int = 0  # from 1, or back from the last as -1
    verdict: str = ""  # the place is among the turns that ended so
    is_earlier: bool = False  # it is not the last, and no more is said
    points: bool = False  # the sentence opens with "that" or the like
    players: tuple[int | str, ...] = ()
    words: tuple[str, ...] = ()  # that may be its cards or its answers


def turn_mentioned(text: str, names: Collection[str]) -> TurnMention:
    heard = _heard(text, names)
    found = next(_matches("<a_place>", heard), {})
    dull = frozenset[str]().union(*map(word_list, ("card_talk", "verdict_talk", "soft", "sentence_words", "doubts")))
    return TurnMention(
        found.get("place", 0) or -found.get("back", 0),
        found.get("among", ""),
        found.get("earlier", False),
        any(True for _ in _node("<that> <was>").match(heard, 0)),
        players_mentioned(heard),
        tuple(heard.written(at, at + 1).lower() for at, word in enumerate(heard.words) if word not in dull),
    )


def players_mentioned(heard: Utterance) -> tuple[int | str, ...]:
    found = _matches("(player|seat) {+who:number} [and {+who:number}]|{+who:player}", heard)
    return tuple(dict.fromkeys(who for slots in found for who in slots["who"]))


def cards_mentioned(text: str, cards: Sequence[str]) -> list[str]:
    """In the order of the sentence. There are none in a question or a refusal."""
    words = _heard(text, ()).words
    return [] if inquires(words) or not word_list("forbidding").isdisjoint(words) else _cards_among(words, cards)


def cards_refused(text: str, cards: Sequence[str]) -> list[str]:
    """Those in a clause with a "not" in it, in lower case."""
    refusals = (one.words for one in clauses_of(_heard(text, ())) if not word_list("forbidding").isdisjoint(one.words))
    return [card.lower() for words in refusals for card in _cards_among(words, cards)]


def _cards_among(words: tuple[str, ...], cards: Sequence[str]) -> list[str]:
    found: list[str] = []
    at, longest_first = 0, sorted(cards, key=lambda card: -len(words_of(card)))
    while at < len(words):
        card = next((card for card in longest_first if words[at : at + len(words_of(card))] == words_of(card)), None)
        found += [card] if card and card not in found else []
        at += max(1, len(words_of(card or "")))
    return found


def asks_for_new_pile(text: str) -> bool:
    return any(True for _ in _matches("<a_new_pile>", _heard(text, ())))


def _heard(text: str, names: Collection[str]) -> Utterance:
    return Utterance(text, tokenise(text), names, common_words())


@cache
def _node(template: str) -> Node:
    return parser(ENGLISH).parse(template)


def _matches(template: str, heard: Utterance) -> Iterator[dict[str, Any]]:
    """The slots of the longest at each place. A name that is only like a player's does not count."""
    at = 0
    while at < len(heard.words):
        end, captures, _ = max((one for one in _node(template).match(heard, at) if not one[2]), key=_end, default=_NONE)
        if end > at:
            yield collect(captures)
        at = max(end, at + 1)


def _end(match: Match) -> int:
    return match[0]


_NONE: Match = (0, (), 0.0)
