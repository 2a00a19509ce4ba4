"""The phrase notation, and matching it against tokens.

    (a|b)        either               <rule>        a named template
    [a|b]        one, or nothing      {slot:kind}   a number, name, text... kept under `slot`
    (a|b)+       once or more         {slot=value}  a fixed value, kept when this branch is taken

A slot written {+slot...} collects a tuple.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Protocol

from grammars.intents import Captures
from grammars.parsing.tokens import words_of

ANY = "*"  # among a node's first words: it starts with a slot
NOTHING = ""  # among a node's first words: it can match without taking any
MOST_SKIPPED = 2  # words in a row

Match = tuple[int, Captures, float]  # where it ends, what it kept, and its cost (open slots cost more than words)


class Input(Protocol):
    words: tuple[str, ...]
    skips: tuple[float, ...]  # for each word, the cost of passing over it inside a phrase; 0 where it cannot be

    def fill(self, kind: str, at: int) -> Iterable[tuple[int, object, float]]:
        """Each way to read a slot of this kind from `at`: its end, its value and its cost."""


@dataclass(frozen=True)
class Node:
    firsts: frozenset[str]
    vocabulary: frozenset[str]
    match: Callable[[Input, int], Iterable[Match]]


class TemplateError(ValueError):
    pass


class Parser:
    def __init__(self, rules: Mapping[str, str], spell: Callable[[str], str] = str) -> None:
        self._spell = spell
        self._rules = rules
        self._parsed: dict[str, Node] = {}

    def parse(self, template: str) -> Node:
        pieces = [piece.strip() for piece in re.findall(r"\{[^}]*\}|<[^>]*>|\)\+|[()\[\]|]|[^{<()\[\]|]+", template)]
        try:
            return self._choices(iter([*filter(None, pieces), "end of template"]), "end of template")
        except (StopIteration, KeyError) as error:
            raise TemplateError(f"unbalanced brackets or an unknown rule {error} in: {template}") from None

    def _choices(self, pieces: Iterator[str], *closers: str) -> Node:
        options: list[list[Node]] = [[]]
        while (piece := next(pieces)) not in closers:
            if piece == "|":
                options.append([])
            else:
                options[-1].append(self._item(piece, pieces))
        if piece == "]":
            options.append([])
        node = either([_sequence(option) for option in options])
        return _repeated(node) if piece == ")+" else node

    def _item(self, piece: str, pieces: Iterator[str]) -> Node:
        if piece == "(":
            return self._choices(pieces, ")", ")+")
        if piece == "[":
            return self._choices(pieces, "]")
        if piece in (")", ")+", "]"):
            raise StopIteration
        if piece.startswith("<"):
            if piece not in self._parsed:
                self._parsed[piece] = self.parse(self._rules[piece[1:-1]])
            return self._parsed[piece]
        if piece.startswith("{"):
            return _fixed(*piece[1:-1].split("=")) if "=" in piece else _slot(*piece[1:-1].split(":"))
        return _literal(tuple(map(self._spell, words_of(piece))))


def either(options: list[Node]) -> Node:
    if len(options) == 1:
        return options[0]
    firsts = frozenset[str]().union(*(option.firsts for option in options))
    always = [option for option in options if option.firsts & {ANY, NOTHING}]
    by_word: dict[str, list[Node]] = {}
    for option in options:
        if not option.firsts & {ANY, NOTHING}:
            for word in option.firsts:
                by_word.setdefault(word, list(always)).append(option)

    def match(heard: Input, at: int) -> Iterator[Match]:
        for option in by_word.get(heard.words[at], always) if at < len(heard.words) else always:
            yield from option.match(heard, at)

    return Node(firsts, _vocabulary(options), match)


def _vocabulary(nodes: list[Node]) -> frozenset[str]:
    return frozenset[str]().union(*(node.vocabulary for node in nodes))


def _literal(words: tuple[str, ...]) -> Node:
    def match(heard: Input, at: int) -> tuple[Match, ...]:
        cost = 0.0
        for place, word in enumerate(words):
            while place and at < len(heard.words) and heard.words[at] != word and heard.skips[at]:
                at, cost = at + 1, cost + heard.skips[at]
            if heard.words[at : at + 1] != (word,):
                return ()
            at += 1
        return ((at, (), cost),)

    return Node(frozenset(words[:1] or [NOTHING]), frozenset(words), match)


def _fixed(slot: str, text: str) -> Node:
    value: object = int(text) if re.fullmatch(r"-?\d+", text) else {"true": True, "false": False}.get(text, text)
    return Node(frozenset([NOTHING]), frozenset(), lambda _, at: ((at, ((slot, value),), 0.0),))


def _slot(slot: str, kind: str) -> Node:
    def match(heard: Input, at: int) -> list[Match]:
        return [(end, ((slot, value),), cost) for end, value, cost in heard.fill(kind, at)]

    return Node(frozenset([ANY]), frozenset(), match)


def _sequence(parts: list[Node]) -> Node:
    if len(parts) == 1:
        return parts[0]
    firsts = {NOTHING}
    for part in parts:
        if NOTHING in firsts:
            firsts = firsts - {NOTHING} | part.firsts

    def match(heard: Input, at: int) -> list[Match]:
        reached: list[Match] = [(at, (), 0.0)]
        for part in parts:
            reached = _advance(reached, part, heard, at)
            if not reached:
                break
        return reached

    return Node(frozenset(firsts), _vocabulary(parts), match)


def _repeated(part: Node) -> Node:
    def match(heard: Input, at: int) -> Iterator[Match]:
        reached: list[Match] = [(at, (), 0.0)]
        while reached := _advance(reached, part, heard, at):
            yield from reached

    if NOTHING in part.firsts:
        raise TemplateError("a repeated part must take at least one word")
    return Node(part.firsts, part.vocabulary, match)


def _advance(reached: list[Match], part: Node, heard: Input, start: int) -> list[Match]:
    """One part further, keeping only the cheapest way to each position so that the work stays small."""
    best: dict[int, Match] = {}
    words, needs_its_word = heard.words, ANY not in part.firsts and NOTHING not in part.firsts
    for at, kept, cost in reached:
        for skipped in range(MOST_SKIPPED + 1):
            if not needs_its_word or (at < len(words) and words[at] in part.firsts):
                for end, more, extra in part.match(heard, at):
                    if (end > at or not skipped) and (end not in best or cost + extra < best[end][2]):
                        best[end] = (end, kept + more, cost + extra)
            if not (start < at < len(words) and heard.skips[at]):
                break
            at, cost = at + 1, cost + heard.skips[at]
    return list(best.values())
