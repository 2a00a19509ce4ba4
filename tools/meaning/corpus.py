"""The training sentences: read from their files, with their gaps filled and other talk put around them."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random

from grammars.deck.cards import builtin_answers, builtin_deck
from grammars.language import load
from grammars.meaning.model import NOT_FOR_ME, RULE, UNKNOWN_RULE

SENTENCES = Path(__file__).with_name("sentences")
FILLINGS = Path(__file__).with_name("fillings.toml")
SHARE_AMID_TALK = 0.5
FEW_SENTENCES = 16  # a meaning with fewer has each said twice
OPEN_GAPS = {"remark": 2, "command": 4}  # times as many versions, where the filling is much of the sentence
ONLY_A_GAP = 50  # times as many versions of a sentence that is all filling, such as a bare pile
_ALSO_FROM = {"player": ["name", "seat"], "other": ["name"], "remark": ["comments"]}


@dataclass(frozen=True)
class Meaning:
    """One table of a file of sentences; docs/understanding.md explains the keys."""

    name: str
    say: tuple[str, ...]
    when: tuple[str, ...] = ()
    times: int = 1


def read_meanings(folder: Path = SENTENCES) -> list[Meaning]:
    meanings = []
    for path in sorted(folder.glob("*.toml")):
        tables = tomllib.loads(path.read_text("utf-8"))
        for game, topics in tables.pop("rules", {}).items():
            when = (game,) if game in load("meanings")["situations"] else ()
            meanings += [Meaning(f"{RULE}{game}.{topic}", _split(text), when) for topic, text in topics.items()]
        for name, table in tables.items():
            meanings.append(Meaning(name, _split(table["say"]), tuple(table.get("when", ())), table.get("times", 1)))
    if unknown := {name for one in meanings for name in one.when} - set(load("meanings")["situations"]):
        raise ValueError(f"no such situation in grammars/english/meanings.toml: {', '.join(sorted(unknown))}")
    merged: dict[str, Meaning] = {}
    for one in meanings:  # a meaning may have sentences in several files
        first = merged.get(one.name)
        merged[one.name] = replace(first, say=first.say + one.say, when=first.when or one.when) if first else one
    return list(merged.values())


def versions(meaning: Meaning, seed: int, number: int) -> Iterator[str]:
    """Its sentences, for one pass. Each has chance of its own, so a new sentence changes no other."""
    for sentence in meaning.say:
        chance = Random(f"{seed} {number} {sentence}")
        times = meaning.times * max((OPEN_GAPS.get(gap, 1) for gap in re.findall(r"\{(\w+)\}", sentence)), default=1)
        times *= ONLY_A_GAP if re.fullmatch(r"\{\w+\}", sentence) else 1
        for _ in range(times * (2 if len(meaning.say) < FEW_SENTENCES else 1)):
            text = _filled(sentence, chance)
            yield _amid_talk(text, meaning, chance) if chance.random() < SHARE_AMID_TALK else text


def _split(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split(r"[|\n]", text))))


@cache
def _fillings() -> Mapping[str, tuple[str, ...]]:
    tables = tomllib.loads(FILLINGS.read_text("utf-8"))
    return {name: _split(text) for table in tables.values() for name, text in table.items()}


def _filled(sentence: str, chance: Random) -> str:
    def filling(gap: re.Match[str]) -> str:
        if gap[1] == "names":
            return _listed(chance.sample(_fillings()["name"], chance.randint(2, 4)))
        if gap[1] in ("cards", "run"):
            cards = _pile(chance)
            return " ".join(cards) if gap[1] == "run" else chance.choice([_listed(cards)] * 3 + [", ".join(cards)])
        if gap[1] == "card":
            return _pile(chance)[0]
        return chance.choice(_fillings()[chance.choice(_ALSO_FROM.get(gap[1], [gap[1]]))])

    return re.sub(r"\{(\w+)\}", filling, sentence)


def _pile(chance: Random) -> list[str]:
    """A box has other cards than the built-in deck, so its answers and some everyday words stand in for them."""
    kinds = (builtin_deck().cards, tuple(builtin_answers()), _fillings()["card"])
    return [chance.choice(kind) for kind in chance.choices(kinds, (5, 1, 4), k=chance.choice([2, 2, 3, 3, 4]))]


def _listed(things: list[str]) -> str:
    return f"{', '.join(things[:-1])} and {things[-1]}"


def _amid_talk(text: str, meaning: Meaning, chance: Random) -> str:
    is_question = meaning.name.startswith(RULE) or meaning.name == UNKNOWN_RULE
    if is_question and meaning.when and chance.random() < 0.3:
        game = chance.choice(_fillings()[f"in_{meaning.when[0]}"])
        return chance.choice([f"{text} {game}", f"{game}, {text}"])
    before = "before_a_question" if is_question and chance.random() < 0.5 else "before"
    after = "comments" if not is_question and chance.random() < 0.4 else "after"
    opening, ending = (chance.choice(_fillings()[kind]) for kind in (before, after))
    if meaning.name == NOT_FOR_ME and chance.random() < 0.15:
        opening = chance.choice(_fillings()["name"])
    parts = chance.choice([(opening, text), (opening, text), (text, ending), (text, ending), (opening, text, ending)])
    said = ", ".join(parts)
    return said.replace(",", "") if chance.random() < 0.5 else said
