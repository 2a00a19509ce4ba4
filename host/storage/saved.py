"""What outlives the program: the game in hand, and the memory of earlier ones. These fields are the saved format."""

from collections.abc import Collection
from dataclasses import Field, dataclass
from typing import Any, ClassVar, Protocol, runtime_checkable

from engine.table import require

_BEYOND_ANY_COUNT = 1_000_000


@runtime_checkable
class Game(Protocol):
    """Any game's set-up and outcomes so far: a frozen dataclass whose fields codec.py can read back."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    @property
    def variant(self) -> str: ...
    @property
    def players(self) -> int: ...
    @property
    def stopped(self) -> bool:
        """A field: the table ended it early."""

    @property
    def over(self) -> bool: ...


@dataclass(frozen=True)
class Table:
    names: tuple[str, ...] = ()  # one a seat; empty where the player has given none
    team: str = ""
    race_teams: tuple[str, ...] = ()  # names given in place of colours
    family: bool = False  # children are playing
    host: int = 0  # the seat that the host plays in, if any
    left: tuple[int, ...] = ()  # the seats of those who have gone for good

    @property
    def people(self) -> tuple[str, ...]:
        """The names of those who will play on."""
        return tuple(name for seat, name in enumerate(self.names, 1) if seat not in (self.host, *self.left))

    @property
    def is_solo(self) -> bool:
        return bool(self.host) and len(self.names) == 2

    def is_possible(self) -> bool:
        return 0 <= self.host <= len(self.names)


@dataclass(frozen=True)
class Household:
    """What holds from one evening to the next, beside the settings. People go by their names."""

    children: tuple[str, ...] = ()
    lacks_box: tuple[str, ...] = ()  # the games that it has no box for
    fixed_roles: tuple[tuple[str, str], ...] = ()  # a name, and its role
    same_words: tuple[tuple[str, str], ...] = ()
    walls: bool | None = None  # whether its printed blueprints are the plain walls, if it has said


@dataclass(frozen=True)
class Question:
    """One that was open, and whose answer changes the result."""

    kind: str
    key: str
    prompt: str
    about: str  # JSON


@dataclass(frozen=True)
class Sitting:
    """One game, and who plays it."""

    number: int
    table: Table
    game: Game
    score_only: bool = False
    question: Question | None = None

    def __post_init__(self) -> None:
        require(len(self.table.names) == self.game.players, "no_such_seat", players=self.game.players)

    def is_possible(self) -> bool:
        return 0 < self.number < _BEYOND_ANY_COUNT


@dataclass(frozen=True)
class PairRecord:
    names: tuple[str, str]
    matches: int
    turns: int
    best_run: int = 0  # of matches in their own turns of one game

    def is_possible(self) -> bool:
        return 0 <= self.best_run <= self.matches <= self.turns < _BEYOND_ANY_COUNT


@dataclass(frozen=True)
class Record:
    """What is kept of one game."""

    number: int  # 0 where it was taken back from another file
    variant: str
    table: Table
    score: int | None = None  # of a finished game that is played for points
    result: str | None = None
    pairs: tuple[PairRecord, ...] = ()
    fastest_build: float | None = None
    stars: int | None = None
    level: float | None = None  # how hard its dealt piles had become

    def is_possible(self) -> bool:
        counts = (self.number, self.score, self.fastest_build, self.stars, self.level)
        return all(0 <= (count or 0) < _BEYOND_ANY_COUNT for count in counts)


@dataclass(frozen=True)
class Memory:
    table: Table = Table()  # who is expected at the next game
    explained: tuple[str, ...] = ()  # lines that have been heard in full
    dealt: tuple[tuple[str, ...], ...] = ()  # recent piles, not to be dealt again
    records: tuple[Record, ...] = ()  # of the games before the one in hand
    known_cards: tuple[str, ...] = ()  # that the table's own box showed in those games, the latest last
    blueprints: tuple[int, ...] = ()  # printed ones that were called in those games, the latest last
    household: Household = Household()


class GameFormat(Protocol):
    """What storage needs to know of a game."""

    @property
    def variants(self) -> Collection[str]: ...
    @property
    def saved(self) -> type[Game]: ...
    def record(self, sitting: Sitting) -> Record | None: ...
    def as_saved(self, sitting: Sitting) -> Sitting: ...
