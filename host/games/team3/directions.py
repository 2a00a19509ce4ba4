"""A model in words, a brick at a time. Each is placed by one that is already there, as the Builder would feel it."""

from collections.abc import Sequence

from engine.team3.blueprints import LONG, Brick, overlap
from grammars.speaking.lines import line


def size(brick: Brick) -> str:
    return line("directions.long" if brick.length == LONG else "directions.short")


def step(bricks: Sequence[Brick], index: int) -> str:
    brick, laid = bricks[index], bricks[:index]
    if not laid:
        return line("directions.first_long" if brick.length == LONG else "directions.first", size=size(brick))
    last = laid[-1]
    beneath = [one for one in laid if one.row == brick.row - 1 and overlap(one, brick)]
    is_beside = last.row == brick.row and not any(_lies_between(one, last, brick) for one in laid)
    if last not in beneath and is_beside and (not beneath or _gap(last, brick) == 0):
        return _beside(brick, last, line("directions.last"))
    if beneath:
        under = last if last in beneath else max(beneath, key=lambda one: overlap(one, brick))
        return line("directions.on", size=size(brick), brick=name(under, laid), where=_on(brick, under))
    nearest = min((one for one in laid if one.row == 0), key=lambda one: _gap(one, brick))
    return _beside(brick, nearest, name(nearest, laid))


def name(brick: Brick, laid: Sequence[Brick]) -> str:
    return line("directions.last") if brick == laid[-1] else position(brick, laid)


def position(brick: Brick, laid: Sequence[Brick]) -> str:
    """Such as "the left brick in row two"."""
    fellows = sorted(one for one in laid if one.row == brick.row)
    at, top = fellows.index(brick), max(one.row for one in laid)
    row = "bottom" if brick.row == 0 else "top" if brick.row == top else "numbered"
    side = "only" if len(fellows) == 1 else "left" if at == 0 else "right" if at == len(fellows) - 1 else "middle"
    return line(f"directions.{side}", row=line(f"directions.row_{row}", number=brick.row + 1))


def _gap(one: Brick, other: Brick) -> int:
    return max(one.left, other.left) - min(one.right, other.right)


def _lies_between(brick: Brick, one: Brick, other: Brick) -> bool:
    return brick.row == one.row and min(one.left, other.left) < brick.left < max(one.left, other.left)


def _beside(brick: Brick, other: Brick, called: str) -> str:
    side = line("directions.side_right" if brick.left > other.left else "directions.side_left")
    key = "directions.apart" if _gap(brick, other) else "directions.touching"
    return line(key, size=size(brick), brick=called, side=side, gap=_gap(brick, other))


def _on(brick: Brick, under: Brick) -> str:
    left, right = under.left - brick.left, brick.right - under.right  # how far it sticks out
    if left == right:
        return line("directions.squarely" if left == 0 else "directions.centred")
    side = line("directions.side_left" if left > right else "directions.side_right")
    if max(left, right) == 0:
        return line("directions.at_end", side=side)
    return line("directions.sticking_out", side=side, studs=max(left, right))
