"""Plans as released, when each game's details were fields of the plan."""

from dataclasses import replace
from typing import Any

from grammars.intents import Slots
from host._released.dialogue import hosting_of
from host.dialogue import planning
from host.dialogue.hosting import Scene
from host.dialogue.state import GamePlan
from host.games import GAMES
from host.storage.saved import Game, Sitting, Table


def Plan(
    game: str | None = None,
    mission: Any = None,
    names: tuple[str, ...] | None = None,
    team_name: str | None = None,
    stars: Any = None,
    theme: Any = None,
    dealing: Any = None,
    teams: Any = None,
    boxes: Any = None,
    separate: Any = None,
    wanted: bool = False,
    teach: bool = False,
    confirmed: bool = False,
    amends: bool = False,
    later: Any = (),
) -> GamePlan:
    said = Slots(
        mission=mission, stars=stars, theme=theme, dealing=dealing, teams=teams, boxes=boxes, separate=separate
    )
    details: Any = {name: value for name, value in said.items() if value is not None}
    return GamePlan(game, names, team_name, details, wanted, teach, confirmed, amends, later)


def detail(plan: GamePlan, name: str) -> object:
    return plan.details.get(name)


def implied(plan: GamePlan) -> GamePlan:
    return planning.implied_by(GAMES, plan)


def plan_of(sitting: Sitting, table: Table) -> GamePlan:
    plan = hosting_of(sitting.game.variant).replanned(sitting.game, GamePlan())
    return replace(plan, names=table.names or sitting.table.names, team_name=table.team)


def merged(old: GamePlan, new: GamePlan) -> GamePlan:
    if len(new.names or ()) > 1 and old.details.get("dealing") == "partner":
        old = replace(old, details=old.details | {"dealing": "dealt"})
    return planning.overlaid(old, new)


def fits(variant: str, players: int) -> bool:
    return players in hosting_of(variant).seats(variant)


def variant_of(scene: Scene, plan: GamePlan) -> str:
    assert plan.game
    return scene.hosting_of(plan.game).variant(scene, plan)


def new_game(scene: Scene, plan: GamePlan, variant: str, players: int) -> Game:
    game: Game = scene.hosting_of(variant).new_game(scene, plan, variant, players)
    return game
