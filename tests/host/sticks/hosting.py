"""Last Stick: players take one to three of ten sticks in turn, and the last stick wins."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from engine.table import require
from grammars.intents import Intent
from host.dialogue.hosting import Hosting, Routes, Scene
from host.dialogue.naming import player
from host.dialogue.state import GamePlan

STICKS, MOST_TAKEN = 10, 3


@dataclass(frozen=True)
class Sticks:
    variant: str
    players: int
    taken: tuple[int, ...] = ()
    stopped: bool = False

    @property
    def left(self) -> int:
        return STICKS - sum(self.taken)

    @property
    def over(self) -> bool:
        return self.stopped or self.left == 0

    @property
    def seat(self) -> int:
        """Whose turn it is, or who has won."""
        return (len(self.taken) - (self.left == 0)) % self.players + 1


def take(scene: Scene, intent: Intent) -> None:
    game, count = scene.game_as(Sticks), intent.slots["count"]
    most = min(MOST_TAKEN, game.left)
    require(not game.over, "game_over")
    require(1 <= count <= most, "take", most=most)
    scene.update(replace(game, taken=(*game.taken, count)))
    scene.say("sticks.left", left=game.left - count)
    scene.cue = True


ROUTES: Routes = {"take": take}


class LastStick(Hosting[Sticks]):
    name = "sticks"
    variants = ("sticks",)
    saved = Sticks
    phrases = Path(__file__).with_name("english.toml")
    routes = ROUTES

    def seats(self, variant: str) -> range:
        return range(2, 5)

    def new_game(self, scene: Scene, plan: GamePlan, variant: str, players: int) -> Sticks:
        require(players in self.seats(variant), "players", least=2, most=4)
        return Sticks(variant, players)

    def moment(self, scene: Scene) -> str:
        return "taking" if scene.playing else "game_over"

    def opening(self, scene: Scene) -> None:
        scene.say("sticks.opening")

    def cue(self, scene: Scene) -> None:
        scene.say("sticks.turn", player=player(scene, scene.game_as(Sticks).seat))

    def say_score(self, scene: Scene) -> None:
        scene.say("sticks.left", left=scene.game_as(Sticks).left)

    def outcome(self, scene: Scene) -> Mapping[str, object]:
        game = scene.game_as(Sticks)
        return {"game": self.name, "seat": None if game.stopped else game.seat}

    def announce(self, scene: Scene) -> None:
        game = scene.game_as(Sticks)
        scene.say("manners.fine" if game.stopped else "sticks.won", player=player(scene, game.seat))

    def untouched(self, game: Sticks) -> bool:
        return not game.taken

    def undo(self, game: Sticks) -> Sticks:
        require(game.taken or game.stopped, "nothing_to_undo")
        return replace(game, stopped=False) if game.stopped else replace(game, taken=game.taken[:-1])
