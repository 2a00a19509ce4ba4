"""What a sentence is about, when it is none of the phrases: a rule, or a command that is safe to guess.

A cue is several patterns, joined by &&, that must all occur somewhere in the sentence.
"""

from dataclasses import dataclass
from functools import cache

from grammars.data import load
from grammars.grammar import COMMANDS, parser
from grammars.templates import ANY, Captures, Node
from grammars.utterance import Utterance, word_list


@dataclass(frozen=True)
class Touch:
    name: str  # a command, or "game.topic"
    strength: float  # the more parts and words of the sentence its cue explains, the greater
    captures: Captures


def is_question(words: tuple[str, ...]) -> bool:
    opening = next((word for word in words if word not in word_list("openers")), "")
    return opening in word_list("question_starts") or not word_list("question_words").isdisjoint(words)


def touched(heard: Utterance, *, rules: bool) -> list[Touch]:
    """The rules or the commands that the sentence touches, strongest first."""
    touches = (_touch(name, parts, heard) for name, parts in _cues(rules))
    return sorted(filter(None, touches), key=lambda touch: -touch.strength)


def answer(topics: tuple[str, ...], game: str | None) -> str | None:
    """The best topic's answer, preferring the game in hand. It may hold {fields} for the host to fill."""
    in_hand = [topic for topic in topics if topic.split(".")[0] in (game, "any")]
    for topic in in_hand or topics:
        family, name = topic.split(".")
        return str(load("rules")[family][name]["answer"])
    return None


@cache
def _cues(rules: bool) -> tuple[tuple[str, tuple[Node, ...]], ...]:
    if rules:
        cues = {f"{game}.{name}": one["cues"] for game, topics in load("rules").items() for name, one in topics.items()}
    else:
        cues = {name: command.cues for name, command in COMMANDS.items()}
    return tuple((name, tuple(map(parser().parse, cue.split("&&")))) for name, ways in cues.items() for cue in ways)


def _touch(name: str, parts: tuple[Node, ...], heard: Utterance) -> Touch | None:
    strength = 0.0
    captures: Captures = ()
    for part in parts:
        starts = (at for at, word in enumerate(heard.words) if word in part.firsts or ANY in part.firsts)
        found = ((end - at, kept) for at in starts for end, kept, _ in part.match(heard, at))
        length, kept = max(found, key=lambda one: one[0], default=(0, ()))
        if not length:
            return None
        strength, captures = strength + 1 + length / 4, captures + kept
    return Touch(name, strength, captures)
