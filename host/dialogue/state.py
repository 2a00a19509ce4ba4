"""Everything that the dialogue knows between two inputs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from engine.connecteam.game import Dealing
from grammars.commands import Intent
from grammars.deck import Deck
from host.messages import Listen
from host.storage.saved import Game, Memory, Sitting
from host.storage.settings import Settings

if TYPE_CHECKING:
    from host.dialogue.scene import Scene

Handler = Callable[["Scene", Intent], None]
Reply = Callable[["Scene", Intent, Any], None]  # the last argument is `Ask.about`


@dataclass(frozen=True)
class Query:
    """A kind of question. While it is open, its replies go to it; any other step goes ahead past it."""

    moment: str
    replies: Mapping[str, Reply]  # by intent
    waits_for: str = "yes_no"
    passed: Callable[[Scene, Any], None] | None = None  # what is assumed when the table moves on without replying
    blocks: tuple[str, ...] = ()  # steps that make no sense until it is answered
    lapses: bool = False  # silence passes it too
    planning: bool = False  # it fills in a plan, which anything else about the set-up adds to
    confirms: tuple[str, ...] = ()  # the request that it confirms, which "yes" may be followed by
    holds_result: bool = False  # the reply may change how the game ends


@dataclass(frozen=True)
class Ask:
    """A question that is open."""

    query: Query
    prompt: str
    about: Any = None
    times: int = 0  # how often it has been put


@dataclass(frozen=True)
class Plan:
    """A game that has been asked for. The fields are the slots of the intents that start one."""

    game: str | None = None
    mission: int | None = None
    names: tuple[str, ...] | None = None
    team_name: str | None = None
    stars: int | None = None
    theme: str | None = None
    dealing: Dealing | None = None
    teams: int | None = None
    boxes: int | None = None
    separate: bool | None = None
    wanted: bool = False  # a game was asked for, not just a detail given
    teach: bool = False
    confirmed: bool = False  # it may replace a running game
    amends: bool = False  # it is the game in hand, set up differently
    later: tuple[Intent, ...] = ()  # said in the same breath, and waiting for the game to begin


@dataclass(frozen=True)
class Clock:
    """A TEAM3 round that is running."""

    deadline: float | None = None  # None until "build" has been said, and in a race
    mark: float = 0.0  # the seconds left when it last called, ticked or saved
    grace_until: float | None = None  # time is up, but a finish may be on its way


@dataclass(frozen=True)
class Flow:
    """How the hosting of the game in hand stands. A restart forgets it."""

    briefed: bool = True  # the objectives have been named
    lesson: int | None = None  # the step being taught
    counting: bool = False  # from "one" until the words are ruled on
    counted: bool = False  # this pile has had a count
    held: bool = False  # the timed count waits for "ready"
    mishearings: int = 0
    overrulings: int = 0
    warned: bool = False  # that it can no longer be won
    announced: Mapping[str, object] | None = None  # the result, as last given
    undone: tuple[Game, ...] = ()
    just_undid: bool = False
    clock: Clock | None = None
    timed_out_at: float | None = None
    sound_lost_at: float | None = None  # the clock was paused for it
    on_break: bool = False


@dataclass(frozen=True)
class State:
    seed: int
    settings: Settings
    deck: Deck
    memory: Memory = field(default_factory=Memory)
    sitting: Sitting | None = None
    flow: Flow = field(default_factory=Flow)
    plan: Plan | None = None
    ask: Ask | None = None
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
