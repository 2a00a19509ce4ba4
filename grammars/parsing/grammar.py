"""A language's templates, compiled."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from grammars.language import Command, Language
from grammars.parsing.templates import Node, Parser


@dataclass(frozen=True)
class Grammar:
    phrases: tuple[tuple[Command, Node], ...]
    fillers: Mapping[str, Node]
    vocabulary: frozenset[str]


@cache
def parser(language: Language) -> Parser:
    return Parser(language.part("parts")["rules"])


@cache
def grammar(language: Language) -> Grammar:
    parse = parser(language).parse
    phrases = tuple((command, parse(text)) for command in language.commands.values() for text in command.phrases)
    fillers = {kind: parse(text) for kind, text in language.part("parts")["fillers"].items()}
    nodes = [*(node for _, node in phrases), *fillers.values()]
    return Grammar(phrases, fillers, frozenset[str]().union(*(node.vocabulary for node in nodes)))
