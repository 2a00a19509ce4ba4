"""What a sentence is about, by its key words: a second opinion beside the model's, and the only one on an added game.

A cue is several patterns, joined by &&, that must all occur somewhere in the sentence. Endings and synonyms do not
matter here (`key_word`).
"""

from dataclasses import dataclass
from functools import cache

from grammars.intents import Captures
from grammars.language import Language
from grammars.meaning.likeness import examples
from grammars.parsing.templates import ANY, NOTHING, Node, Parser
from grammars.parsing.tokens import key_word
from grammars.parsing.utterance import Utterance
from grammars.speaking.rules import rule_topics

LEAST_LIKENESS = 0.3  # to an answer, where no cue fits
LIKENESS_WEIGHT = 5.0  # against a cue's strength


@dataclass(frozen=True)
class Touch:
    name: str  # a command, or "game.topic"
    strength: float  # the more parts and words of the sentence its cue explains, the greater
    captures: Captures = ()
    covered: frozenset[int] = frozenset()  # the places of those words


def commands_touched(heard: Utterance) -> list[Touch]:
    """Those with a phrase, or a cue if they have any, somewhere in the sentence."""
    return _strongest(_touches(_as_key_words(heard), rules=False))


def rules_touched(heard: Utterance) -> list[Touch]:
    """By cues, and by likeness to the answers."""
    cued = {touch.name: touch.strength for touch in reversed(_strongest(_touches(_as_key_words(heard), rules=True)))}
    topics = rule_topics(heard.language)
    alike = {name: likeness for name, likeness in examples().likeness(heard.words).items() if name in topics}
    close = {name for name in alike if alike[name] >= LEAST_LIKENESS and "needs_cue" not in topics[name]}
    names = (name for name in topics if name in cued or name in close)
    return _strongest([Touch(name, cued.get(name, 0.0) + LIKENESS_WEIGHT * alike.get(name, 0.0)) for name in names])


def game_named(heard: Utterance) -> str | None:
    """The game that a question says it is about."""
    keyed = _as_key_words(heard)
    names = heard.language.part("parts")["games"]
    return next((game for game, template in names.items() if _touch(game, _cue(template, heard.language), keyed)), None)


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
        {name: topic["cues"] for name, topic in rule_topics(keyed.language).items()}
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
