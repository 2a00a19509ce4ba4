"""A game of Connec'Team: its set-up and the outcomes so far. Everything else is worked out from those (tally.py).

A game never changes; moves.py makes the next one. These fields are the saved format.
"""

from dataclasses import dataclass
from typing import Literal

from engine.connecteam.variants import MOST_PILES, VARIANTS, Objective, Variant, objective_deck
from engine.table import Circles, going_left, require, seats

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
    team: int = 1


@dataclass(frozen=True)
class Placement:
    """One card of a spoken draft."""

    card: str
    pile: int  # an index; one past the last starts a new pile
    offer: Cards  # the hand that it was chosen from
    seat: int = 0  # 0 in format 1
    aim: str = ""  # the word that the host had in mind


@dataclass(frozen=True)
class Recount:
    """A change to the number of piles, kept so that it can be undone."""

    turns: int  # how many had been played
    piles: int  # the number before
    pile: Pile | None = None  # in hand at the time


@dataclass(frozen=True)
class Amendment:
    """A change to an earlier turn or to the score, kept so that it can be undone."""

    turns: int  # how many had been played
    recounts: int
    had_pile: bool  # in hand at the time
    corrections: tuple[int, ...]  # as they were
    index: int = 0
    turn: Turn | None = None  # as it was


@dataclass(frozen=True)
class Game:
    variant: str
    players: int
    objectives: tuple[Objective, ...]
    theme: str = ""
    dealing: Dealing = "box"
    hard: bool = False
    placed: tuple[Placement, ...] = ()
    offer: Cards = ()  # format 1 kept no hands, but only the cards of the player in turn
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
    seating: Circles = ()  # where it is not one circle in the order of the seats
    joined: int = 0  # players who came after the start
    corrections: tuple[int, ...] = ()  # points that the table has added to each team's score
    amendments: tuple[Amendment, ...] = ()
    hands: tuple[Cards, ...] = ()  # in a draft, one a seat
    host_seat: int | None = None
    host_word: str = ""  # for the next dealt pile
    ladder: tuple[tuple[Cards, ...], ...] = ()  # for each turn, piles to deal, from the easiest to the hardest
    level: float = 0.0  # on that ladder, at the start
    swapped_at: int | None = None  # how many turns were played when a pile was last swapped

    def __post_init__(self) -> None:
        require(self.variant in VARIANTS, "no_such_variant")
        check_players(self.rules, self.players - self.joined, with_host=self.host is not None)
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
        require(sorted(seat for one in self.circles for seat in one) == list(seats(self.players)), "teams_not_everyone")
        require(all(len(set(circle) - set(self.away)) >= 2 for circle in self.circles), "too_few_left", least=2)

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
            and len(self.circles) == self.rules.teams
            and all(turn.team in seats(self.rules.teams) for turn in self.turns)
            and {self.host_seat, *(placement.seat or None for placement in self.placed)} <= {None, *seats(self.players)}
            and all(0 <= one.index < len(self.turns) for one in self.amendments if one.turn)
            and all(abs(points) < 1000 for points in self.corrections)
            and len(self.ladder) in (0, len(self.dealt))
            and all(rungs and all(len(cards) >= 2 for cards in rungs) for rungs in self.ladder)
            and 0 <= self.joined < 100
        )

    @property
    def rules(self) -> Variant:
        return VARIANTS[self.variant]

    @property
    def circles(self) -> Circles:
        return self.seating or (seats(self.players),)

    @property
    def team(self) -> int:
        """The one in turn, from 1."""
        return next(number for number, circle in enumerate(self.circles, 1) if self.active in circle)

    @property
    def pair(self) -> tuple[int, int]:
        first, second, *_ = going_left(self.circles[self.team - 1], self.active, self.away)
        return first, second

    @property
    def host(self) -> int | None:
        """The seat that the host plays in, if any."""
        return 2 if self.dealing == "partner" else self.host_seat

    @property
    def sets_record(self) -> bool:
        return not (self.joined or any(self.corrections))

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
        return 2 * MOST_PILES + (self.players - self.joined == 5) - len(self.placed)  # as many as the box deals

    @property
    def drafter(self) -> int:
        circle = [seat for one in self.circles for seat in one]
        if self.placed and (last := self.placed[-1].seat):
            return going_left(circle, circle[(circle.index(last) + 1) % len(circle)], self.away)[0]
        present = going_left(circle, circle[0], self.away)
        return present[len(self.placed) % len(present)]

    def hand(self, seat: int) -> Cards:
        if self.hands:
            return self.hands[seat - 1] if seat <= len(self.hands) else ()
        return self.offer if seat == self.drafter else ()


def check_players(rules: Variant, players: int, *, with_host: bool = False) -> None:
    least = min(rules.least_players, 2) if with_host else rules.least_players
    require(least <= players <= rules.most_players, "players", least=rules.least_players, most=rules.most_players)
