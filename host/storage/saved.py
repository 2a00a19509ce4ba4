"""What outlives the program: the game in hand, and the memory of earlier ones. These fields are the saved format."""

from dataclasses import dataclass

from engine.connecteam.game import Game as ConnecTeam
from engine.table import require
from engine.team3.game import Game as Team3

Game = ConnecTeam | Team3


@dataclass(frozen=True)
class Table:
    names: tuple[str, ...] = ()  # one a seat; empty where the player has given none
    team: str = ""
    race_teams: tuple[str, ...] = ()  # names given in place of colours


@dataclass(frozen=True)
class Sitting:
    """One game, and who plays it."""

    number: int
    table: Table
    game: Game
    score_only: bool = False

    def __post_init__(self) -> None:
        require(len(self.table.names) == self.game.players, "no_such_seat", players=self.game.players)


@dataclass(frozen=True)
class PairRecord:
    names: tuple[str, str]
    matches: int
    turns: int


@dataclass(frozen=True)
class Record:
    """What is kept of one game."""

    number: int
    variant: str
    table: Table
    score: int | None = None  # of a finished game of Connec'Team
    result: str | None = None
    pairs: tuple[PairRecord, ...] = ()
    fastest_build: float | None = None
    stars: int | None = None


@dataclass(frozen=True)
class Memory:
    table: Table = Table()  # who is expected at the next game
    explained: tuple[str, ...] = ()  # lines that have been heard in full
    dealt: tuple[tuple[str, ...], ...] = ()  # recent piles, not to be dealt again
    records: tuple[Record, ...] = ()  # of the games before the one in hand
