"""Blueprints for common toy bricks, two studs thick and drawn from the side, and the generator of plain walls."""

import random
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

SHORT, LONG = 2, 4
CARDS_A_STAR = 36
WIDEST, TALLEST = 12, 7  # studs and rows, to fit a card
MARGIN = 0.5  # studs by which the centre of weight must lie inside the base


class Brick(NamedTuple):
    row: int  # from the table up
    left: int
    length: int  # in studs

    @property
    def right(self) -> int:
        return self.left + self.length


@dataclass(frozen=True)
class Level:
    kit: Mapping[int, int]  # how many bricks of each length the table needs
    bricks: int  # how many of them one design uses
    most_feet: int  # bricks on the table; the gap between two is hard to feel
    least_rows: int


@dataclass(frozen=True)
class Blueprint:
    number: int
    stars: int
    bricks: tuple[Brick, ...]  # in an order that builds it


LEVELS: Mapping[int, Level] = {
    1: Level({SHORT: 3, LONG: 3}, bricks=4, most_feet=1, least_rows=3),
    2: Level({SHORT: 4, LONG: 4}, bricks=6, most_feet=2, least_rows=4),
    3: Level({SHORT: 5, LONG: 5}, bricks=9, most_feet=3, least_rows=5),
}


def card_numbers(stars: int) -> range:
    return range((stars - 1) * CARDS_A_STAR + 1, stars * CARDS_A_STAR + 1)


def shuffled_cards(numbers: Sequence[int], rng: random.Random, recent: Sequence[int] = ()) -> tuple[int, ...]:
    """The order in which to call the cards. Recent ones come last, the oldest first."""
    age = {number: place for place, number in enumerate(recent)}
    return tuple(sorted(rng.sample(numbers, len(numbers)), key=lambda number: age.get(number, -1)))


def blueprints(seed: int = 1) -> list[Blueprint]:
    rng = random.Random(seed)
    made = []
    for stars, level in LEVELS.items():
        designs: dict[tuple[Brick, ...], tuple[Brick, ...]] = {}
        while len(designs) < CARDS_A_STAR:
            bricks = _sketch(level, rng)
            if _suits(bricks, level) and can_be_built(bricks, level.kit):
                designs.setdefault(shape(bricks), bricks)
        made += [Blueprint(n, stars, bricks) for n, bricks in zip(card_numbers(stars), designs.values(), strict=True)]
    return made


def shape(bricks: Collection[Brick]) -> tuple[Brick, ...]:
    """The same for a design and its mirror image, which is only the design seen from behind."""
    return min(_aligned(bricks), _aligned([brick._replace(left=-brick.right) for brick in bricks]))


def can_be_built(bricks: Sequence[Brick], kit: Mapping[int, int]) -> bool:
    """Laid in this order, each brick fits and nothing topples, and they end as one piece."""
    if Counter(brick.length for brick in bricks) - Counter(kit):
        return False
    return all(can_be_laid(brick, bricks[:count]) for count, brick in enumerate(bricks)) and len(_pieces(bricks)) == 1


def can_be_laid(brick: Brick, laid: Sequence[Brick]) -> bool:
    is_free = not any(overlap(brick, other) for other in laid if other.row >= brick.row)
    return is_free and all(map(_stands, _pieces([*laid, brick])))


def _sketch(level: Level, rng: random.Random) -> tuple[Brick, ...]:
    """Bricks dropped at random, each coming to rest on the highest one beneath it."""
    bricks: list[Brick] = []
    for length in rng.sample(list(Counter(level.kit).elements()), level.bricks):
        near = rng.choice(bricks).left if bricks else 0
        brick = Brick(0, near + rng.randint(-length, LONG), length)
        bricks.append(brick._replace(row=max((one.row + 1 for one in bricks if overlap(brick, one)), default=0)))
    return _aligned(bricks)


def _suits(bricks: Sequence[Brick], level: Level) -> bool:
    rows, feet = bricks[-1].row + 1, sum(brick.row == 0 for brick in bricks)
    fits_a_card = max(brick.right for brick in bricks) <= WIDEST and level.least_rows <= rows <= TALLEST
    return fits_a_card and feet <= level.most_feet and all(is_held(brick, bricks) for brick in bricks)


def is_held(brick: Brick, bricks: Sequence[Brick]) -> bool:
    """At least half of it lies on other bricks, or it would snap off when the next is pressed on."""
    return brick.row == 0 or 2 * sum(overlap(brick, one) for one in bricks if one.row == brick.row - 1) >= brick.length


def _aligned(bricks: Collection[Brick]) -> tuple[Brick, ...]:
    edge = min(brick.left for brick in bricks)
    return tuple(sorted(brick._replace(left=brick.left - edge) for brick in bricks))


def overlap(one: Brick, other: Brick) -> int:
    return max(0, min(one.right, other.right) - max(one.left, other.left))


def _pieces(bricks: Sequence[Brick]) -> list[list[Brick]]:
    """The groups that studs hold together."""
    pieces: list[list[Brick]] = []
    for brick in bricks:
        joined = [one for one in pieces if any(abs(b.row - brick.row) == 1 and overlap(b, brick) for b in one)]
        pieces = [*(one for one in pieces if one not in joined), [brick, *(b for one in joined for b in one)]]
    return pieces


def _stands(piece: Sequence[Brick]) -> bool:
    feet = [brick for brick in piece if brick.row == 0]
    centre = sum(brick.length * (brick.left + brick.right) / 2 for brick in piece) / sum(b.length for b in piece)
    return bool(feet) and min(b.left for b in feet) + MARGIN <= centre <= max(b.right for b in feet) - MARGIN
