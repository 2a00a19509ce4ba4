"""How the hosting of Connec'Team stands. A restart forgets it."""

from dataclasses import dataclass, replace
from typing import Any

from engine.connecteam.game import Game
from host.dialogue.hosting import Scene


@dataclass(frozen=True)
class ConnecTeamFlow:
    briefed: bool = True  # the objectives have been named
    counting: bool = False  # from "one" until the words are ruled on
    counted: bool = False  # this pile has had a count
    held: bool = False  # the timed count waits for "ready"
    mishearings: int = 0
    overrulings: int = 0
    met_foreign_word: bool = False
    warned: bool = False  # that it can no longer be won


def game_of(scene: Scene) -> Game:
    return scene.game_as(Game)


def flow_of(scene: Scene) -> ConnecTeamFlow:
    return scene.flow.of(ConnecTeamFlow)


def set_flow(scene: Scene, **changes: Any) -> None:
    scene.set_own(replace(flow_of(scene), **changes))
