"""How the hosting of TEAM3 stands. A restart forgets it."""

from dataclasses import dataclass, field, replace
from typing import Any

from engine.team3.game import Game
from host.dialogue.hosting import Scene


@dataclass(frozen=True)
class Clock:
    """A round that is running."""

    deadline: float | None = None  # None until "build" has been said, and in a round with no clock
    mark: float = 0.0  # the seconds left when it last called, ticked or saved
    grace_until: float | None = None  # time is up, but a finish may be on its way
    since: float | None = field(default=None, compare=False)  # when it began to run, or was last read


@dataclass(frozen=True)
class Team3Flow:
    clock: Clock | None = None
    timed_out_at: float | None = None
    sound_lost_at: float | None = None  # the clock was paused for it
    spent: float | None = None  # seconds of building in this round, with or without a deadline, if known
    credited: bool = False  # the finale has named everyone


def game_of(scene: Scene) -> Game:
    return scene.game_as(Game)


def flow_of(scene: Scene) -> Team3Flow:
    return scene.flow.of(Team3Flow)


def set_flow(scene: Scene, **changes: Any) -> None:
    scene.set_own(replace(flow_of(scene), **changes))
