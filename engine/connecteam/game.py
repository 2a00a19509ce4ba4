"""A game of Connec'Team: its set-up and the outcomes so far. Everything else is worked out from those (tally.py).

A game never changes; moves.py makes the next one. These fields are the saved format.
"""

from dataclasses import dataclass
from typing import Literal

from engine.connecteam.variants import (
    DRAW_PILE,
    HAND_SIZES,
    MOST_PILES,
    MOST_PLAYERS,
    VARIANTS,
    Objective,
    Variant,
    objective_deck,
)
from engine.table import going_left, require, seats

Verdict = Literal["match", "miss", "foul"]
Dealing = Literal["box", "dealt", "draft", "partner"]
Cards = tuple[str, ...]


@dataclass(frozen=True)
class Pile:
    cards: Cards = ()  # those known; they may be fewer than its size
    size: int | None = None
    partner_word: str = ""  # what the host will say, when it plays

    def __post_init__(self) -> None:
        require(self.size is None or self.size >= 2, "pile_too_small")


@dataclass(frozen=True)
class Turn:
    pair: tuple[int, int]
    pile: Pile
    verdict: Verdict
    words: tuple[str, ...] = ()
    helper: int | None = None
    unanimous: bool = False
    fits_theme: bool = False
    payer: int | None = None  # chosen where both of the pair could pay for a miss
    claim: Objective | None = None  # the table's choice among several objectives met


@dataclass(frozen=True)
class Placement:
    """One card of a spoken draft."""

    card: str
    pile: int  # an index; one past the last starts a new pile
    offer: Cards  # what it was chosen from


@dataclass(frozen=True)
class Recount:
    """A change to the number of piles, kept so that it can be undone."""

    turns: int  # how many had been played
    piles: int  # the number before
    pile: Pile | None = None  # in hand at the time


@dataclass(frozen=True)
class Game:
    variant: str
    players: int
    objectives: tuple[Objective, ...]
    theme: str = ""
    dealing: Dealing = "box"
    hard: bool = False
    placed: tuple[Placement, ...] = ()
    offer: Cards = ()  # the cards that the drafting player may choose from
    dealt: tuple[Cards, ...] = ()
    piles: int | None = None  # None until phase one ends
    turns: tuple[Turn, ...] = ()
    active: int = 1
    away: tuple[int, ...] = ()
    pile: Pile | None = None  # chosen, and not yet answered
    helper: int | None = None
    talked_at: int | None = None  # how many turns were played when the team owned up
    stopped: bool = False
    recounts: tuple[Recount, ...] = ()

    def __post_init__(self) -> None:
        require(self.variant in VARIANTS, "no_such_variant")
        check_players(self.rules, self.players)
        require(len(self.objectives) == self.rules.objectives, "objective_count", count=self.rules.objectives)
        deck = objective_deck(self.rules, self.players)
        for objective in self.objectives:
            require(objective in deck, "objective_needs_help")
            require(self.objectives.count(objective) <= deck.count(objective), "objective_twice")
        if self.piles is not None:
            most = len(self.dealt) or MOST_PILES
            require(1 <= self.piles <= most, "pile_count", most=most)
            require(self.piles >= len(self.turns), "piles_played", count=len(self.turns))
        named = [self.active, self.helper or 1, *self.away, *(seat for turn in self.turns for seat in turn.pair)]
        require(set(named) <= set(seats(self.players)), "no_such_seat", players=self.players)
        require(self.players - len(self.away) >= 2, "too_few_left", least=2)

    def is_possible(self) -> bool:
        """Asked of a saved game, which may hold what no moves lead to."""
        piles = [turn.pile for turn in self.turns] + [self.pile or Pile()]
        return (
            all(turn.pair[0] != turn.pair[1] and turn.helper not in turn.pair for turn in self.turns)
            and {seat for turn in self.turns for seat in (turn.helper, turn.payer)} <= {None, *seats(self.players)}
            and self.helper not in (0, *self.pair)
            and all((pile.size or 0) < 1000 for pile in piles)
            and all(0 <= placement.pile <= index for index, placement in enumerate(self.placed))
            and all(len(cards) >= 2 for cards in self.dealt)
            and 0 <= (self.talked_at or 0) <= 1000
            and (self.piles is not None or not self.turns)
        )

    @property
    def rules(self) -> Variant:
        return VARIANTS[self.variant]

    @property
    def pair(self) -> tuple[int, int]:
        first, second, *_ = going_left(seats(self.players), self.active, self.away)
        return first, second

    @property
    def piles_left(self) -> int:
        return (MOST_PILES if self.piles is None else self.piles) - len(self.turns)

    @property
    def over(self) -> bool:
        return self.stopped or self.piles_left == 0

    @property
    def drafted(self) -> tuple[Cards, ...]:
        piles: dict[int, Cards] = {}
        for placement in self.placed:
            piles[placement.pile] = (*piles.get(placement.pile, ()), placement.card)
        return tuple(piles.values())

    @property
    def cards_to_place(self) -> int:
        return self.players * HAND_SIZES[self.players] + DRAW_PILE.get(self.players, 0) - len(self.placed)

    @property
    def drafter(self) -> int:
        present = going_left(seats(self.players), 1, self.away)
        return present[len(self.placed) % len(present)]


def check_players(rules: Variant, players: int) -> None:
    require(rules.least_players <= players <= MOST_PLAYERS, "players", least=rules.least_players, most=MOST_PLAYERS)
