"""A plan for a game: what has been said about it, and what goes without saying."""

from dataclasses import fields, replace
from typing import Any

from engine.connecteam import moves as connecteam_moves
from engine.connecteam import variants as connecteam
from engine.connecteam.game import Game as ConnecTeam
from engine.table import require
from engine.team3 import moves as team3_moves
from engine.team3 import variants as team3
from grammars.commands import Intent
from grammars.lines import entry
from host.dialogue.scene import Scene
from host.dialogue.state import Plan
from host.storage import records
from host.storage.saved import Game, Record, Sitting, Table

SAME_EVENING = 3 * 3600  # seconds for which the table is taken to be the one that last played
LARGEST_TABLE = 100
_SLOTS = {field.name for field in fields(Plan)}


def reopen(scene: Scene, intents: list[Intent]) -> None:
    """Naming a game afresh drops what was said for an earlier one, but for who plays."""
    plan = scene.state.plan
    if plan and plan.game and any("game" in intent.slots for intent in intents):
        scene.set(plan=Plan(names=plan.names, team_name=plan.team_name, teach=plan.teach))


def gather(scene: Scene, intent: Intent) -> None:
    """Add one intent to the plan. `starting.advance` acts on it once the whole sentence is in."""
    plan = scene.state.plan or Plan()
    slots: dict[str, Any] = {name: value for name, value in intent.slots.items() if name in _SLOTS}
    if "n" in intent.slots:
        slots["mission"] = intent.slots["n"]
    if "players" in intent.slots:
        slots["names"] = _seats_for(scene, plan, intent.slots["players"])
    match intent.name:
        case "play" | "teach":
            plan = replace(plan, teach=plan.teach or intent.name == "teach", wanted=True)
            if slots.get("game") in ("connecteam", "team3") and plan.game and _family(plan.game) == slots["game"]:
                del slots["game"]  # "a challenge of Connec'Team"
        case "play_again":
            plan = merged(plan_of(scene.sitting, scene.state.memory.table), replace(plan, wanted=True))
        case "same_table":
            require(scene.state.memory.table.names, "no_last_table")
            slots |= {"names": scene.state.memory.table.names, "team_name": scene.state.memory.table.team}
        case "other_theme":
            slots["theme"] = _suggested_theme(scene)
    scene.set(plan=replace(plan, **slots))


def _family(game: str) -> str:
    return "team3" if game in team3.VARIANTS else "connecteam"


def implied(plan: Plan) -> Plan:
    """Some details belong to one game only, and so choose it."""
    game = plan.game
    if plan.theme and game in (None, "connecteam"):
        game = "challenge"
    if plan.dealing not in (None, "box") and game is None:
        game = "connecteam"
    many = len(plan.names or ()) >= team3.VARIANTS["race"].least_players
    if game in (None, "team3") and (plan.teams is not None or (plan.boxes == 2 and many)):
        game = "race"
    if game is not None:
        require(_family(game) == "connecteam" or plan.dealing in (None, "box"), "needs_pieces")
        require(game == "challenge" or not plan.theme, "no_theme")
    return replace(plan, game=game)


def plan_of(sitting: Sitting, table: Table) -> Plan:
    """The plan that would set this game up again."""
    game = sitting.game
    plan = Plan(game.variant, names=table.names or sitting.table.names, team_name=table.team)
    if not isinstance(game, ConnecTeam):
        teams = len(game.teams) if game.rules.race else None
        return replace(plan, stars=game.stars, teams=teams, separate=game.separate_blueprints)
    number = next((number for number, name in connecteam.MISSION_NAMES.items() if name == game.variant), None)
    plan = replace(plan, theme=game.theme or None, dealing=game.dealing, stars=3 if game.hard else 1)
    return replace(plan, game="mission", mission=number) if number else plan


def merged(old: Plan, new: Plan) -> Plan:
    if new.names is not None and len(new.names) > 1 and old.dealing == "partner":
        old = replace(old, dealing="dealt")
    return replace(old, **{name: getattr(new, name) for name in _SLOTS if getattr(new, name) != getattr(Plan(), name)})


def _seats_for(scene: Scene, plan: Plan, players: int) -> tuple[str, ...]:
    """A number of players keeps the names already given, if it is their number."""
    known = plan.names or (scene.state.memory.table.names if _same_evening(scene) else ())
    return known if len(known) == players else ("",) * min(players, LARGEST_TABLE)


def _same_evening(scene: Scene) -> bool:
    return scene.state.played_at is not None and scene.now - scene.state.played_at < SAME_EVENING


def fits(variant: str, players: int) -> bool:
    if variant in team3.VARIANTS:
        return team3.VARIANTS[variant].least_players <= players <= team3.VARIANTS[variant].most_players
    return connecteam.VARIANTS[variant].least_players <= players <= connecteam.MOST_PLAYERS


def assumed_names(scene: Scene, plan: Plan, variant: str) -> tuple[str, ...] | None:
    """Who plays, where that goes without saying."""
    last = scene.state.memory.table.names
    if plan.team_name:
        played = [one.table for one in _records(scene) if records.team_of(one.table) == plan.team_name.casefold()]
        if played and fits(variant, len(played[-1].names)):
            return played[-1].names
    possible = [players for players in range(1, LARGEST_TABLE) if fits(variant, players)]
    unasked = plan.dealing not in (None, "box") or len(possible) == 1
    if len(last) in possible and (unasked or _same_evening(scene)):
        return last
    return ("",) * possible[0] if unasked else None


def _records(scene: Scene) -> tuple[Record, ...]:
    return records.all_records(scene.state.memory, scene.state.sitting)


def team_name(scene: Scene, plan: Plan, names: tuple[str, ...]) -> str:
    last = scene.state.memory.table
    if plan.team_name is not None:
        return plan.team_name
    return last.team if last.names in (names, ()) or any(name in last.names for name in names if name) else ""


def variant_of(scene: Scene, plan: Plan) -> str:
    assert plan.game
    if plan.game != "mission":
        return plan.game
    number = plan.mission
    if number is None:
        team = team_name(scene, plan, plan.names or scene.state.memory.table.names)
        number = records.next_mission(records.campaign(_records(scene), Table(team=team))) or 1
    require(number in connecteam.MISSIONS, "no_such_mission", most=len(connecteam.MISSIONS))
    return connecteam.MISSION_NAMES[number]


def number_of(scene: Scene, plan: Plan) -> int:
    if plan.amends:
        return scene.sitting.number
    numbers = [one.number for one in scene.state.memory.records]
    return max([scene.state.sitting.number if scene.state.sitting else 0, *numbers]) + 1


def _suggested_theme(scene: Scene) -> str:
    themes = [*entry("themes.family"), *(entry("themes.adult") if scene.state.settings.adult_themes else ())]
    last = scene.game.theme if isinstance(scene.game, ConnecTeam) else ""
    if last in themes:
        return str(themes[(themes.index(last) + 1) % len(themes)])
    return str(scene.chance("theme", number_of(scene, Plan())).choice(themes))


def new_game(scene: Scene, plan: Plan, variant: str, players: int) -> Game:
    if variant in team3.VARIANTS:
        stars = 1 if plan.stars is None or not team3.VARIANTS[variant].has_stars else plan.stars
        rules, teams = team3.VARIANTS[variant], plan.teams
        if rules.race and teams is None and plan.boxes == 2 and stars == 1:  # so that everybody builds
            teams = min(team3.MOST_TEAMS, players // len(rules.roles))
        game = team3_moves.new_game(variant, players, stars, teams)
        require(plan.boxes != 1 or not game.needs_both_boxes, "needs_both_boxes")
        return replace(game, separate_blueprints=bool(plan.separate))
    drawn = connecteam_moves.new_game(variant, players, scene.chance("objectives", number_of(scene, plan)))
    return replace(drawn, theme=(plan.theme or _suggested_theme(scene)) if drawn.rules.theme_bands else "")
