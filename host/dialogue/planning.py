"""A plan for a game: what has been said about it, and what goes without saying."""

from dataclasses import replace

from engine.table import require
from grammars.intents import Intent, without
from host.dialogue.abilities import Planning, SettingUp
from host.dialogue.hosting import Games, Scene, ability
from host.dialogue.state import GamePlan
from host.storage import records
from host.storage.saved import Table

SAME_EVENING = 3 * 3600  # seconds for which the table is taken to be the one that last played
LARGEST_TABLE = 100


def reopen(scene: Scene, intents: list[Intent]) -> None:
    """Naming a game afresh drops what was said for an earlier one, but for who plays."""
    plan = scene.state.plan
    if plan and plan.game and any("game" in intent.slots for intent in intents):
        scene.set(plan=GamePlan(names=plan.names, team_name=plan.team_name, teach=plan.teach, confirmed=plan.confirmed))


def gather(scene: Scene, intent: Intent) -> None:
    """Add one intent to the plan. `starting.advance` acts on it once the whole sentence is in."""
    plan, slots = scene.state.plan or GamePlan(), intent.slots
    last, game, team = scene.state.memory.table, slots.get("game"), slots.get("team_name")
    names = _seats_for(scene, plan, slots["players"]) if "players" in slots else slots.get("names")
    match intent.name:
        case "play" | "teach":
            plan = replace(plan, teach=plan.teach or intent.name == "teach", wanted=True)
            if any(game == hosting.name and plan.game in hosting.variants for hosting in scene.games):
                game = None  # a variant was named first, and this is only the game that it belongs to
        case "play_again":
            plan = replanned(scene, last, replace(plan, wanted=True)) if scene.game else replace(plan, wanted=True)
        case "same_table":
            require(last.names, "no_last_table")
            names, team = last.names, last.team
    plan = overlaid(plan, GamePlan(game, names, team, without(slots, "game", "players", "names", "team_name")))
    for hosting in scene.games:
        plan = ability(hosting, Planning).gathered(scene, plan, intent)
    scene.set(plan=plan)


def replanned(scene: Scene, table: Table, changes: GamePlan, *, next_time: bool = False) -> GamePlan:
    """The game in hand, set up again for this table with some changes."""
    planner, own = scene.able(Planning), scene.sitting.table
    again = planner.next_time(scene.game) if next_time else planner.replanned(scene.game, changes)
    names = own.people if own.is_solo else table.people or own.people
    return overlaid(replace(again, names=names or None, team_name=table.team), changes)


def with_household(scene: Scene, plan: GamePlan) -> GamePlan:
    """Whether there is a box is said once, and holds from then on."""
    assert plan.game
    name, lacking = scene.hosting_of(plan.game).name, scene.household.lacks_box
    if "has_box" in plan.details:
        lacking = tuple(other for other in lacking if other != name) + (name,) * (not plan.details["has_box"])
        scene.set_household(lacks_box=lacking)
    return replace(plan, details={"dealing": "dealt"} | plan.details) if name in lacking else plan


def implied_by(games: Games, plan: GamePlan) -> GamePlan:
    """Some details belong to one game only, and so choose it."""
    for game in games:
        plan = ability(game, Planning).implied(plan)
    return plan


def overlaid(old: GamePlan, new: GamePlan) -> GamePlan:
    given = {name: value for name, value in vars(new).items() if value != getattr(GamePlan(), name)}
    return replace(replace(old, **given), details=old.details | new.details)


def _seats_for(scene: Scene, plan: GamePlan, players: int) -> tuple[str, ...]:
    """A number of players keeps the names already given, if it is their number."""
    known = plan.names or (scene.state.memory.table.names if same_evening(scene) else ())
    return known if len(known) == players else ("",) * min(players, LARGEST_TABLE)


def same_evening(scene: Scene) -> bool:
    return scene.state.played_at is not None and scene.now - scene.state.played_at < SAME_EVENING


def head_counts(scene: Scene, plan: GamePlan, variant: str) -> range:
    hosting = scene.hosting_of(variant)
    return ability(hosting, SettingUp).head_counts(plan, hosting.seats(variant))


def assumed_names(scene: Scene, plan: GamePlan, variant: str) -> tuple[str, ...] | None:
    """Who plays, where that goes without saying."""
    last, hosting = scene.state.memory.table.names, scene.hosting_of(variant)
    possible = head_counts(scene, plan, variant)
    if plan.team_name:
        played = [one.table for one in scene.records if records.team_of(one.table) == plan.team_name.casefold()]
        if played and len(played[-1].people) in possible:
            return played[-1].people
    unasked = not ability(hosting, SettingUp).asks_players(plan) or len(possible) == 1
    if len(last) in possible and (unasked or same_evening(scene)):
        return last
    return ("",) * possible[0] if unasked else None


def team_name(scene: Scene, plan: GamePlan, names: tuple[str, ...]) -> str:
    last = scene.state.memory.table
    if plan.team_name is not None:
        return plan.team_name
    return last.team if last.names in (names, ()) or any(name in last.names for name in names if name) else ""


def number_of(scene: Scene, plan: GamePlan) -> int:
    if plan.amends:
        return scene.sitting.number
    numbers = [one.number for one in scene.state.memory.records]
    return max([scene.state.sitting.number if scene.state.sitting else 0, *numbers]) + 1
