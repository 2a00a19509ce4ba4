"""Everything that the dialogue knows between two inputs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from grammars.deck import Deck
from grammars.intents import Intent
from grammars.slots import Details
from host.messages import Listen
from host.storage.saved import Game, Memory, Sitting, Table
from host.storage.settings import Settings

Within = TypeVar("Within", contravariant=True)  # what a handler works on: the Scene, which holds this state
Subject = TypeVar("Subject", contravariant=True)  # what a question is about
Own = TypeVar("Own")


@dataclass(frozen=True)
class QuestionKind(Generic[Within, Subject]):
    """While a question is open, its replies go to it; any other step goes ahead past it."""

    moment: str
    replies: Mapping[str, Callable[[Within, Intent, Subject], None]]  # by intent
    waits_for: str = "yes_no"
    passed: Callable[[Within, Subject], None] | None = None  # what is assumed when the table moves on without replying
    blocks: tuple[str, ...] = ()  # steps that make no sense until it is answered
    lapses: bool = False  # silence passes it too
    planning: bool = False  # it fills in a plan, which anything else about the set-up adds to
    confirms: tuple[str, ...] = ()  # the request that it confirms, which "yes" may be followed by
    holds_result: bool = False  # the reply may change how the game ends


@dataclass(frozen=True)
class OpenQuestion:
    kind: QuestionKind[Any, Any]
    prompt: str
    about: object = None  # `Scene.ask` has checked it against the kind
    times: int = 0  # how often it has been put
    key: str = field(default="", compare=False)  # of its line; any `<key>_why` gives the reason for asking


@dataclass(frozen=True)
class GamePlan:
    """A game that has been asked for, and has yet to begin."""

    game: str | None = None
    names: tuple[str, ...] | None = None
    team_name: str | None = None
    details: Details = field(default_factory=Details)  # whatever else was said, for the game itself to read
    wanted: bool = False  # a game was asked for, not just a detail given
    teach: bool = False
    confirmed: bool = False  # it may replace a running game
    amends: bool = False  # it is the game in hand, set up differently
    later: tuple[Intent, ...] = ()  # said in the same breath, and waiting for the game to begin


@dataclass(frozen=True)
class SharedFlow:
    """How the hosting of the game in hand stands. A restart or a new game forgets it."""

    lesson: int | None = None  # the step being taught
    announced: Mapping[str, object] | None = None  # the result, as last given
    undone: tuple[Game, ...] = ()
    just_undid: bool = False
    on_break: bool = False
    own: tuple[object, ...] = ()  # what the game keeps for itself, at most one value of each type
    posted: Mapping[str, object] | None = field(default=None, compare=False)  # the last `standing` event

    def of(self, kind: type[Own]) -> Own:
        return next((one for one in self.own if isinstance(one, kind)), None) or kind()


@dataclass(frozen=True)
class Weighed:
    """What the referee made of a turn, and how it came out. It is never saved."""

    turn: tuple[int, int]  # the game's number, and the turn's
    table: Table
    at: float
    odds: float
    matched: bool | None = None


@dataclass(frozen=True)
class State:
    seed: int
    settings: Settings
    deck: Deck
    memory: Memory = field(default_factory=Memory)
    sitting: Sitting | None = None
    flow: SharedFlow = field(default_factory=SharedFlow)
    plan: GamePlan | None = None
    ask: OpenQuestion | None = None
    asleep: bool = False
    score_only: bool = False  # the table has asked to count for itself, in the next games too
    listen: Listen | None = None
    quiet_since: float | None = 0.0  # None while the host speaks
    window_closed_at: float | None = None  # since when replies have needed the wake word
    just_ruled: bool = False
    reminded: bool = False
    played_at: float | None = None  # when this table last played
    first_game: int = 1  # the number of the evening's first
    blips: tuple[float, ...] = ()
    last_said: tuple[str, ...] = ()
    times_said: Mapping[str, int] = field(default_factory=dict)
    last_heard: str = ""  # the latest words meant for the host
    misheard: bool = False  # it could not act on them
    doubted: tuple[Intent, ...] = ()  # what they seemed to ask for, if the ears were unsure of them
    unsaved: bool = False  # the disk has refused the latest save
    weighed: tuple[Weighed, ...] = ()
    forgotten: tuple[Memory, Sitting | None] | None = None  # as they were, until the table's next step
