"""What is asked of whichever game is in hand."""

from collections.abc import Mapping
from typing import Protocol

from engine.connecteam import moves as connecteam
from engine.connecteam.game import Game as ConnecTeam
from engine.team3 import moves as team3
from host.dialogue.connecteam import standing as connecteam_standing
from host.dialogue.scene import Scene
from host.dialogue.team3 import standing as team3_standing
from host.storage.saved import Game


class Standing(Protocol):
    """Each game's `standing` module."""

    def stage(self, scene: Scene) -> str: ...
    def opening(self, scene: Scene) -> None: ...
    def cue(self, scene: Scene) -> None: ...
    def say_score(self, scene: Scene) -> None: ...
    def outcome(self, scene: Scene) -> Mapping[str, object]: ...
    def announce(self, scene: Scene) -> None: ...


def family(game: Game) -> str:
    return "connecteam" if isinstance(game, ConnecTeam) else "team3"


def standing(game: Game) -> Standing:
    if isinstance(game, ConnecTeam):
        return connecteam_standing
    return team3_standing


def undo(game: Game) -> Game:
    return connecteam.undo(game) if isinstance(game, ConnecTeam) else team3.undo(game)


def set_present(game: Game, seat: int, present: bool) -> Game:
    if isinstance(game, ConnecTeam):
        return connecteam.set_present(game, seat, present)
    return team3.set_present(game, seat, present)


def give_turn(game: Game, seat: int) -> Game:
    return connecteam.give_turn(game, seat) if isinstance(game, ConnecTeam) else team3.give_turn(game, seat)
