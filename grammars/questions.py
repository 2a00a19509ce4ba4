"""What a sentence is about, by its key words: a second opinion beside the model's, and the only one on an added game.

A cue is several patterns, joined by &&, that must all occur somewhere in the sentence. Endings and synonyms do not
matter here (`key_word`).
"""

from dataclasses import dataclass
from functools import cache
from itertools import dropwhile

from grammars.data import load
from grammars.grammar import ENGLISH, Language
from grammars.likeness import examples
from grammars.templates import ANY, NOTHING, Captures, Node, Parser
from grammars.tokens import key_word, words_of
from grammars.utterance import Utterance, word_list

LEAST_LIKENESS = 0.3  # to an answer, where no cue fits
LIKENESS_WEIGHT = 5.0  # against a cue's strength


@dataclass(frozen=True)
class Touch:
    name: str  # a command, or "game.topic"
    strength: float  # the more parts and words of the sentence its cue explains, the greater
    captures: Captures = ()
    covered: frozenset[int] = frozenset()  # the places of those words


def _without_openers(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dropwhile(word_list("openers").__contains__, words))


def is_question(words: tuple[str, ...]) -> bool:
    asks = not word_list("question_starts").isdisjoint(_without_openers(words)[:1])
    return asks or not word_list("question_words").isdisjoint(words)


def inquires(words: tuple[str, ...]) -> bool:
    """It asks for information, where "can we...", "do it..." and "how about..." may ask for something to be done."""
    said = _without_openers(words)
    suggests = any(said[: len(start)] == start for start in map(words_of, load("spelling")["lists"]["suggestions"]))
    return len(said) > 2 and said[0] in word_list("inquiries") and said[1] != "not" and not suggests


def commands_touched(heard: Utterance) -> list[Touch]:
    """Those with a phrase, or a cue if they have any, somewhere in the sentence."""
    return _strongest(_touches(_as_key_words(heard), rules=False))


def rules_touched(heard: Utterance) -> list[Touch]:
    """By cues, and by likeness to the answers."""
    cued = {touch.name: touch.strength for touch in reversed(_strongest(_touches(_as_key_words(heard), rules=True)))}
    topics = _topics(heard.language)
    alike = {name: likeness for name, likeness in examples().likeness(heard.words).items() if name in topics}
    close = {name for name in alike if alike[name] >= LEAST_LIKENESS and "needs_cue" not in topics[name]}
    names = (name for name in topics if name in cued or name in close)
    return _strongest([Touch(name, cued.get(name, 0.0) + LIKENESS_WEIGHT * alike.get(name, 0.0)) for name in names])


def answer(topics: tuple[str, ...], game: str | None, language: Language = ENGLISH) -> str | None:
    """The best topic's answer, preferring the game in hand. It may hold {fields} for the host to fill."""
    topic = best_topic(topics, game)
    return None if topic is None else str(_topics(language)[topic]["answer"])


def best_topic(topics: tuple[str, ...], game: str | None) -> str | None:
    in_hand = (topic for topic in topics if game is None or topic.split(".")[0] in (game, "any"))
    return next(in_hand, topics[0] if topics else None)


def game_named(heard: Utterance) -> str | None:
    """The game that a question says it is about."""
    keyed = _as_key_words(heard)
    names = heard.language.part("parts")["games"]
    return next((game for game, template in names.items() if _touch(game, _cue(template, heard.language), keyed)), None)


@cache
def _topics(language: Language) -> dict[str, dict[str, str]]:
    return {
        f"{game}.{name}": topic for game, topics in language.part("rules").items() for name, topic in topics.items()
    }


@cache
def _parser(language: Language) -> Parser:
    return Parser(language.part("parts")["rules"], key_word)


@cache
def _cue(cue: str, language: Language) -> tuple[Node, ...]:
    return tuple(map(_parser(language).parse, cue.split("&&")))


def _as_key_words(heard: Utterance) -> Utterance:
    keyed = heard.with_tokens(heard.tokens)
    keyed.words = tuple(map(key_word, heard.words))
    return keyed


def _touches(keyed: Utterance, *, rules: bool) -> list[Touch]:
    cues = (
        {name: topic["cues"] for name, topic in _topics(keyed.language).items()}
        if rules
        else {name: one.cues or one.phrases for name, one in keyed.language.commands.items()}
    )
    present = {ANY, NOTHING, *keyed.words}
    possible = ((name, _cue(cue, keyed.language)) for name, ways in cues.items() for cue in ways)
    touches = (_touch(name, parts, keyed) for name, parts in possible if all(part.firsts & present for part in parts))
    return [touch for touch in touches if touch]


def _strongest(touches: list[Touch]) -> list[Touch]:
    return sorted(touches, key=lambda touch: -touch.strength)


def _touch(name: str, parts: tuple[Node, ...], heard: Utterance) -> Touch | None:
    captures: Captures = ()
    covered: set[int] = set()
    for part in parts:
        starts = (at for at, word in enumerate(heard.words) if word in part.firsts or ANY in part.firsts)
        found = ((set(range(at, end)) - covered, kept) for at in starts for end, kept, _ in part.match(heard, at))
        places, kept = max(found, key=lambda one: len(one[0]), default=(set(), ()))
        if not places:
            return None
        covered, captures = covered | places, captures + kept
    return Touch(name, len(parts) + len(covered) / 4, captures, frozenset(covered))
