"""What both games share: seats around a table, and refusing a move."""

from collections.abc import Collection, Sequence


class IllegalMove(ValueError):
    """The rules forbid it. `reason` is a key that the host puts into words, with `facts` to fill them."""

    def __init__(self, reason: str, **facts: int) -> None:
        super().__init__(reason)
        self.reason = reason
        self.facts = facts


def require(allowed: object, reason: str, **facts: int) -> None:
    if not allowed:
        raise IllegalMove(reason, **facts)


def seats(players: int) -> tuple[int, ...]:
    return tuple(range(1, players + 1))


def going_left(circle: Sequence[int], first: int, away: Collection[int] = ()) -> tuple[int, ...]:
    """Those present, from `first` around the circle."""
    at = circle.index(first)
    return tuple(seat for seat in (*circle[at:], *circle[:at]) if seat not in away)


def with_presence(away: tuple[int, ...], seat: int, present: bool) -> tuple[int, ...]:
    return tuple(sorted(set(away) - {seat} if present else {*away, seat}))
