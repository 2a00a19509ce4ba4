"""What both games share: seats around a table, and refusing a move."""

from collections.abc import Collection, Sequence

Circles = tuple[tuple[int, ...], ...]  # each team's seats, going to the left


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


def exchanged(seat: int, one: int, other: int) -> int:
    return {one: other, other: one}.get(seat, seat)


def with_exchanged(circles: Circles, one: int, other: int) -> Circles:
    return tuple(tuple(exchanged(seat, one, other) for seat in circle) for circle in circles)


def with_newcomer(circles: Circles, seat: int, away: Collection[int]) -> Circles:
    """Last in the circle that has the fewest present."""
    smallest = min(circles, key=lambda circle: len(set(circle) - set(away)))
    return tuple((*circle, seat) if circle == smallest else circle for circle in circles)


def split(players: int, count: int) -> Circles:
    """Teams of neighbours, the larger ones first."""
    size, larger = divmod(players, count)
    edges = [team * size + min(team, larger) for team in range(count + 1)]
    return tuple(seats(players)[edges[team] : edges[team + 1]] for team in range(count))


def stand_in(circles: Circles, leaver: int, away: Collection[int], least: int) -> int | None:
    """Somebody that another circle can spare, where the leaver's would be left too small."""
    present = [[seat for seat in circle if seat not in away] for circle in circles]
    is_short = any(leaver in circle and len(circle) <= least for circle in present)
    return next((circle[-1] for circle in present if is_short and len(circle) > least), None)
