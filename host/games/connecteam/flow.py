"""How the hosting of Connec'Team stands. A restart forgets it."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal

from engine.connecteam.game import Cards, Game, Pile
from host.dialogue.hosting import Scene
from host.messages import Foul

Source = Literal["heard", "cry", "table"]


@dataclass(frozen=True)
class Grounds:
    """What the latest verdict went by."""

    turns: int
    source: Source
    line: str
    foul: Foul | None


@dataclass(frozen=True)
class ConnecTeamFlow:
    briefed: bool = True  # the objectives have been named
    counting: bool = False  # from "one" until the words are ruled on
    counted: bool = False  # this pile has had a count
    held: bool = False  # the timed count waits for "ready"
    mishearings: int = 0
    rejected: Pile | None = None  # a read-back that the table said no to, and may yet mend
    overrulings: int = 0
    warned: bool = False  # that it can no longer be won
    met_foreign_word: bool = False
    shown: tuple[int, Cards] | None = None  # a dealt pile that came by itself, and the turns before it
    shown_at: float = -math.inf  # or minus infinity, once the table has turned to it
    hints: int = 0  # given on this pile
    grounds: Grounds | None = None
    listed: int = 0  # piles of a draft that have been read out, until the next card is laid
    credited: bool = False  # the finale has named everyone


def game_of(scene: Scene) -> Game:
    return scene.game_as(Game)


def flow_of(scene: Scene) -> ConnecTeamFlow:
    return scene.flow.of(ConnecTeamFlow)


def set_flow(scene: Scene, **changes: Any) -> None:
    scene.set_own(replace(flow_of(scene), **changes))
