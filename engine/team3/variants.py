"""Every way to play TEAM3, as rows of data."""

from collections.abc import Mapping
from dataclasses import dataclass

MOST_STARS = 3
MOST_TEAMS = 4


@dataclass(frozen=True)
class Target:
    """A number of rounds."""

    fixed: int = 0
    per_star: int = 0
    per_player: int = 0

    def count(self, stars: int, players: int) -> int:
        return self.fixed + self.per_star * stars + self.per_player * players


@dataclass(frozen=True)
class Variant:
    wins_at: Target
    loses_at: Target | None
    roles: tuple[str, ...] = ("architect", "supervisor", "builder")  # in seat order
    structures: tuple[str, ...] = ()  # named where there is more than one
    least_players: int = 3
    most_players: int = 30
    has_stars: bool = True
    race: bool = False  # teams against each other, and no clock
    described: bool = False  # the host is the Architect, and there is no clock


VARIANTS: Mapping[str, Variant] = {
    "team3": Variant(wins_at=Target(per_star=1, per_player=1), loses_at=Target(per_player=1)),
    "dimension_tension": Variant(wins_at=Target(per_player=1), loses_at=Target(per_player=1), has_stars=False),
    "mind_merge": Variant(
        wins_at=Target(1),
        loses_at=Target(1),
        roles=("left_architect", "left_supervisor", "builder", "right_supervisor", "right_architect"),
        structures=("left", "right"),
        least_players=5,
        most_players=5,
        has_stars=False,
    ),
    "race": Variant(wins_at=Target(6), loses_at=None, least_players=6, race=True),
    "described": Variant(wins_at=Target(3), loses_at=Target(3), roles=("builder",), least_players=1, described=True),
}
