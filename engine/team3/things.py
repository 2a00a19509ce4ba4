"""Blueprints of things that a child knows. A card's number is its place here, so the order must never change."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from engine.team3.blueprints import CARDS_A_STAR, LEVELS, Blueprint, Brick, can_be_laid, is_held
from engine.team3.drawings import DRAWINGS

THINGS_A_STAR = 20
FIRST_THING = len(LEVELS) * CARDS_A_STAR + 1  # the walls have the numbers before it
LAST_CARD = FIRST_THING + len(DRAWINGS) - 1


@dataclass(frozen=True)
class Thing(Blueprint):
    name: str  # its key in the language
    colours: Mapping[Brick, str]  # for the printed card; any colours will do to build it
    eyes: tuple[tuple[int, int], ...]  # row and stud


def thing_numbers(stars: int) -> range:
    return range(FIRST_THING + (stars - 1) * THINGS_A_STAR, FIRST_THING + stars * THINGS_A_STAR)


@cache
def thing(number: int) -> Thing:
    name, drawing = list(DRAWINGS.items())[number - FIRST_THING]
    rows = list(enumerate(reversed(drawing.split())))
    colours = {
        Brick(row, found.start(), len(found[0])): found[0][0]
        for row, text in rows
        for found in re.finditer(r"[A-Z][a-z*]*", text)
    }
    eyes = tuple((row, found.start()) for row, text in rows for found in re.finditer(r"\*", text))
    stars = (number - FIRST_THING) // THINGS_A_STAR + 1
    return Thing(number, stars, _in_order((), frozenset(colours)) or (), name, colours, eyes)


def kit_for_things(stars: int) -> Mapping[int, int]:
    """How many bricks of each length will build any of them."""
    kit: Counter[int] = Counter()
    for number in thing_numbers(stars):
        kit |= Counter(brick.length for brick in thing(number).bricks)
    return kit


def _in_order(laid: tuple[Brick, ...], left: frozenset[Brick]) -> tuple[Brick, ...] | None:
    """Row by row, each from the side of the last brick, unless that would topple it."""
    if not left:
        return laid
    last = laid[-1].left if laid else 0
    for brick in sorted(left, key=lambda one: (one.row, abs(one.left - last), one.left)):
        covers = any(one.row < brick.row and one.left < brick.right and brick.left < one.right for one in left)
        fits = not covers and is_held(brick, laid) and can_be_laid(brick, laid)
        if fits and (whole := _in_order((*laid, brick), left - {brick})):
            return whole
    return None
