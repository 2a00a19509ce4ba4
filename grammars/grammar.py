"""The data files of phrases, loaded: intents, their templates, and the moments that they count in."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from grammars.data import load
from grammars.templates import Node, Parser


@dataclass(frozen=True)
class Command:
    """One table of a commands file; commands-table.toml explains the fields."""

    name: str
    section: str
    phrases: tuple[str, ...]
    cues: tuple[str, ...] = ()
    say: tuple[str, ...] = ()
    does: str = ""
    guide: bool = False
    reply: bool = False
    weighty: bool = False
    harmless: bool = False


@dataclass(frozen=True)
class Moment:
    """One table of moments.toml, which explains the fields."""

    expected: tuple[str, ...]
    bare: tuple[str, ...] = ()
    possible: tuple[str, ...] = ()
    between_games: bool = False
    closed: bool = False
    numbers: tuple[int, int] = (1, 6)


def _frozen(table: Mapping[str, object]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in table.items()}


COMMANDS: Mapping[str, Command] = {
    name: Command(name, section, **_frozen(table))
    for file in ("commands-table", "commands-games")
    for section, tables in load(file).items()
    for name, table in tables.items()
}
MOMENTS: Mapping[str, Moment] = {name: Moment(**_frozen(table)) for name, table in load("moments")["moments"].items()}


@dataclass(frozen=True)
class Grammar:
    phrases: tuple[tuple[Command, Node], ...]
    fillers: Mapping[str, Node]
    vocabulary: frozenset[str]


@cache
def parser() -> Parser:
    return Parser(load("parts")["rules"])


@cache
def grammar() -> Grammar:
    phrases = tuple((command, parser().parse(text)) for command in COMMANDS.values() for text in command.phrases)
    fillers = {kind: parser().parse(text) for kind, text in load("parts")["fillers"].items()}
    nodes = [*(node for _, node in phrases), *fillers.values()]
    return Grammar(phrases, fillers, frozenset[str]().union(*(node.vocabulary for node in nodes)))


@cache
def counting(moment: str, woke: bool) -> frozenset[str]:
    """The intents that count in a moment."""
    now = MOMENTS[moment]
    if not woke:
        return frozenset(now.bare)
    general = () if now.closed else (name for name, command in COMMANDS.items() if not command.reply)
    return frozenset([*now.bare, *now.expected, *general])
