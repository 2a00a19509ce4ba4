"""Keeps the referee's odds beside how each turn came out, so that it can lean this table's way for the evening."""

from dataclasses import replace

from host.dialogue.hosting import Scene
from host.dialogue.planning import SAME_EVENING
from host.dialogue.state import Weighed
from host.games.connecteam.flow import game_of
from host.messages import Ruling
from host.referee.lean import lean


def note(scene: Scene, ruling: Ruling) -> None:
    """The turn in hand has been heard. A turn that is played again replaces its first hearing."""
    forget(scene, None)
    if ruling.odds is not None:
        heard = Weighed(_turn(scene, None), scene.sitting.table, scene.now, ruling.odds)
        scene.set(weighed=(*_this_evening(scene), heard))


def settle(scene: Scene, index: int, *, matched: bool) -> None:
    """A turn has been scored, or overruled."""
    turn = _turn(scene, index)
    scene.set(weighed=tuple(replace(one, matched=matched) if one.turn == turn else one for one in scene.state.weighed))


def forget(scene: Scene, index: int | None) -> None:
    """For a turn whose score does not tell whether the words were the same."""
    turn = _turn(scene, index)
    scene.set(weighed=tuple(one for one in scene.state.weighed if one.turn != turn))


def table_lean(scene: Scene) -> float:
    return lean((one.odds, one.matched) for one in _this_evening(scene) if one.matched is not None)


def _turn(scene: Scene, index: int | None) -> tuple[int, int]:
    """With no index, the one in hand."""
    played = len(game_of(scene).turns)
    return scene.sitting.number, (played if index is None else index % played) + 1


def _this_evening(scene: Scene) -> list[Weighed]:
    table = scene.sitting.table
    return [one for one in scene.state.weighed if one.table == table and scene.now - one.at < SAME_EVENING]
