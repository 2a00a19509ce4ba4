"""Questions about the rules, in the players' own words."""

from dataclasses import dataclass
from functools import cache

from grammars.data import load
from grammars.grammar import parser
from grammars.templates import ANY, Node
from grammars.utterance import Utterance, word_list


@dataclass(frozen=True)
class Topic:
    name: str  # "game.topic", which also names its answer
    cues: tuple[tuple[Node, ...], ...]  # each way to ask: patterns that must all occur, in any order


@cache
def _topics() -> tuple[Topic, ...]:
    return tuple(
        Topic(f"{game}.{name}", tuple(tuple(map(parser().parse, way.split("&&"))) for way in topic["cues"]))
        for game, topics in load("rules").items()
        for name, topic in topics.items()
    )


def is_question(words: tuple[str, ...]) -> bool:
    opening = next((word for word in words if word not in word_list("openers")), "")
    return opening in word_list("question_starts") or not word_list("question_words").isdisjoint(words)


def topics_of(heard: Utterance) -> tuple[str, ...]:
    """The topics that a question touches, best first: the more of its words that the cues explain, the better."""
    scores: dict[str, float] = {}
    for topic in _topics():
        for way in topic.cues:
            lengths = []
            for cue in way:
                lengths.append(_longest(cue, heard))
                if not lengths[-1]:
                    break
            else:
                scores[topic.name] = max(scores.get(topic.name, 0.0), len(way) + sum(lengths) / 4)
    return tuple(sorted(scores, key=lambda name: -scores[name]))


def answer(topics: tuple[str, ...], game: str | None) -> str | None:
    """The best topic's answer, preferring the game in hand. It may hold {fields} for the host to fill."""
    in_hand = [topic for topic in topics if topic.split(".")[0] in (game, "any")]
    for topic in in_hand or topics:
        family, name = topic.split(".")
        return str(load("rules")[family][name]["answer"])
    return None


def _longest(cue: Node, heard: Utterance) -> int:
    starts = (at for at, word in enumerate(heard.words) if word in cue.firsts or ANY in cue.firsts)
    return max((end - at for at in starts for end, _, _ in cue.match(heard, at)), default=0)
