"""Which rule a question is about, by the model's chances and the rules' own cues together."""

from collections.abc import Mapping

from grammars.intents import Intent
from grammars.meaning.cues import game_named, rules_touched
from grammars.meaning.model import RULE, UNKNOWN_RULE
from grammars.parsing.questions import is_asked
from grammars.parsing.tokens import words_of
from grammars.parsing.utterance import Utterance

CUE_WEIGHT = 0.6  # a topic's odds are multiplied by 1 + this, times its cue's strength
LEAST_SHARE = 0.4  # of the odds of all topics; below it the host says that it does not know
TWIN_SHARE = 1 / 3  # of the best topic's odds, for one of the other game to be kept beside it


def is_rule(meaning: str) -> bool:
    return meaning.startswith(RULE) or meaning == UNKNOWN_RULE


def rule_asked(heard: Utterance, chances: Mapping[str, float]) -> tuple[float, Intent]:
    """The chance that a rule is asked about, and the question. It has no topics where none stands out."""
    odds = {meaning.removeprefix(RULE): chance for meaning, chance in chances.items() if meaning.startswith(RULE)}
    chance, touches, game = sum(odds.values()) + chances[UNKNOWN_RULE], rules_touched(heard), game_named(heard)
    if touches and touches[0].name not in odds and is_asked(heard):  # a topic that the model was never taught
        chance, topics = 1.0, [touches[0].name]
    else:
        for touch in touches:
            odds[touch.name] = odds.get(touch.name, 0.0) * (1 + CUE_WEIGHT * touch.strength)
        named = {topic: one for topic, one in odds.items() if game is None or _game_of(topic) in (game, "any")}
        topics = _standing_out(named or odds, chances[UNKNOWN_RULE])
    return chance, Intent("rule", {"topics": tuple(topics), "number": _number_in(heard), "game": game})


def _standing_out(odds: Mapping[str, float], unknown: float) -> list[str]:
    """Between games, "who goes first?" is about either game, and the dialogue takes the one in hand."""
    best, rival = sorted(odds, key=odds.__getitem__, reverse=True)[:2]
    twins = _game_of(rival) != _game_of(best) and odds[rival] >= TWIN_SHARE * odds[best]
    topics = [best, rival] if twins else [best]
    return topics if sum(map(odds.__getitem__, topics)) >= LEAST_SHARE * (sum(odds.values()) + unknown) else []


def _game_of(topic: str) -> str:
    return topic.partition(".")[0]


def _number_in(heard: Utterance) -> int | None:
    """The first that is not part of a game's name."""
    names = [words_of(name) for name in heard.language.part("parts")["games"].values() for name in name.split("|")]
    pairs = zip(("", *heard.words), heard.words, strict=False)
    return next((int(word) for before, word in pairs if word.isdecimal() and (before, word) not in names), None)
