"""Every way to play Connec'Team, as rows of data."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Objective = Literal["first", "last", "three_players", "three_cards", "streak"]
Result = Literal["failure", "good", "excellent", "symbiosis"]

# In the order that they are taken when one match meets several.
OBJECTIVE_CARDS: tuple[Objective, ...] = ("first", "last", "three_players", "three_cards", "streak", "streak")
HAND_SIZES: Mapping[int, int] = {2: 6, 3: 8, 4: 6, 5: 5, 6: 4}
DRAW_PILE: Mapping[int, int] = {2: 12}
MOST_PLAYERS, MOST_IN_TEAMS = 6, 16
MOST_PILES = 12
SHORT_GAME = 6  # piles; the connection scale is for more
SCALE = (0, 4, 6, 8, 11, 14)  # the least score of each level of the connection scale
RESULTS: tuple[Result, ...] = ("failure", "good", "excellent", "symbiosis")


@dataclass(frozen=True)
class Bands:
    """The least that earns each result."""

    good: int
    excellent: int
    symbiosis: int

    def result(self, count: int) -> Result:
        return RESULTS[sum(count >= edge for edge in (self.good, self.excellent, self.symbiosis))]


@dataclass(frozen=True)
class Successes:
    """So many matches on piles of a certain size."""

    count: int
    min_cards: int = 2
    max_cards: int | None = None

    def counts(self, size: int | None) -> bool:
        return size is not None and self.min_cards <= size <= (self.max_cards or size)


@dataclass(frozen=True)
class Variant:
    bands: Bands | None = None  # over the score
    theme_bands: Bands | None = None  # over the matches in the theme; also lifts the ban on names
    least_score: int = 0
    least_players: int = 2
    most_players: int = MOST_PLAYERS
    teams: int = 1
    objectives: int = 3
    all_objectives: bool = False
    successes: Successes | None = None
    help_cards: bool = True
    misses_cost_help: bool = False
    silent_phases: tuple[int, ...] = ()

    @property
    def score_needed(self) -> int:
        return self.bands.good if self.bands else self.least_score


MISSIONS: Mapping[int, Variant] = {
    1: Variant(Bands(6, 11, 14), least_players=3, all_objectives=True),
    2: Variant(Bands(6, 11, 13), least_players=3, successes=Successes(3, min_cards=3)),
    3: Variant(Bands(6, 11, 14), least_players=3, silent_phases=(1,)),
    4: Variant(Bands(9, 13, 15), least_players=3, all_objectives=True, objectives=4),
    5: Variant(Bands(8, 11, 14), least_players=3, misses_cost_help=True),
    6: Variant(Bands(10, 12, 14), least_players=3, all_objectives=True, successes=Successes(4, max_cards=2)),
    7: Variant(Bands(10, 12, 14), least_players=3, silent_phases=(1, 2), help_cards=False),
}
MISSION_NAMES: Mapping[int, str] = {number: f"mission_{number}" for number in MISSIONS}
VARIANTS: Mapping[str, Variant] = {
    "connecteam": Variant(),
    "challenge": Variant(theme_bands=Bands(3, 4, 5), least_score=8),
    "two_teams": Variant(least_players=4, most_players=MOST_IN_TEAMS, teams=2, objectives=0, help_cards=False),
    **{MISSION_NAMES[number]: mission for number, mission in MISSIONS.items()},
}


def level(score: int) -> int:
    """The score's level on the connection scale, from 0."""
    return sum(score >= least for least in SCALE) - 1


def level_for_length(score: int, piles: int, objectives: int) -> int:
    """Of a short game, by its share of the points that could be had."""
    return level(round(score * (MOST_PILES + Variant().objectives) / (piles + min(piles, objectives))))


def hand_size(players: int) -> int:
    """The box stops at six. More share about as many cards."""
    return HAND_SIZES.get(players, max(2, 2 * MOST_PILES // players))


def has_help_cards(variant: Variant, players: int) -> bool:
    return variant.help_cards and (players > 2 or variant.misses_cost_help)


def objective_deck(variant: Variant, players: int) -> tuple[Objective, ...]:
    return tuple(card for card in OBJECTIVE_CARDS if card != "three_players" or (variant.help_cards and players > 2))
