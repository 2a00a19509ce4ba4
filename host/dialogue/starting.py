"""From "play..." to a game: gathering what was said into a plan, and asking for what is missing."""

from dataclasses import fields, replace

from engine.connecteam import moves as connecteam_moves
from engine.connecteam import variants as connecteam
from engine.connecteam.game import Game as ConnecTeam
from engine.table import IllegalMove, require
from engine.team3 import moves as team3_moves
from engine.team3 import variants as team3
from grammars.commands import Intent
from grammars.lines import entry, line
from host import records
from host.dialogue import games, teaching
from host.dialogue.connecteam import no_box
from host.dialogue.naming import called
from host.dialogue.scene import Scene
from host.dialogue.state import Flow, Plan, Query
from host.saved import Game, Record, Sitting, Table

SAME_EVENING = 3 * 3600  # seconds for which the table is taken to be the one that last played
LARGEST_TABLE = 100
_SLOTS = {field.name for field in fields(Plan)}


def gather(scene: Scene, intent: Intent) -> None:
    """Add one intent to the plan. `advance` acts on it once the whole sentence is in."""
    plan = scene.state.plan or Plan()
    slots = {name: value for name, value in intent.slots.items() if name in _SLOTS}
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
            plan = _merged(_plan_of(scene.sitting, scene.state.memory.table), replace(plan, wanted=True))
        case "same_table":
            require(scene.state.memory.table.names, "no_last_table")
            slots |= {"names": scene.state.memory.table.names, "team_name": scene.state.memory.table.team}
        case "other_theme":
            slots["theme"] = _suggested_theme(scene)
    scene.set(plan=replace(plan, **slots))


def advance(scene: Scene) -> None:
    plan = scene.state.plan
    assert plan
    if plan.teach and scene.playing and replace(plan, game=None) == Plan(teach=True, wanted=True):
        assert scene.game
        if plan.game in (None, games.family(scene.game), scene.game.variant):
            scene.set(plan=None)
            teaching.begin(scene)
            return
    if not plan.wanted and scene.playing and not _rename(scene, plan):
        new_game = plan.dealing or plan.teams
        require(scene.fresh or new_game, "game_under_way")
        plan = _merged(_plan_of(scene.sitting, scene.sitting.table), plan)
        scene.set(plan=replace(plan, amends=scene.fresh, wanted=True))
    if scene.state.plan:
        _fill_in(scene, _implied(scene.state.plan))


def _fill_in(scene: Scene, plan: Plan) -> None:
    plan = replace(plan, later=(*plan.later, *scene.queue))
    scene.queue.clear()
    scene.set(plan=plan)
    if plan.game is None:
        _ask_game(scene, plan)
        return
    variant = _variant(scene, plan)
    names = plan.names if plan.names is not None else _assumed_names(scene, plan, variant)
    if names is None:
        known = _fits(variant, len(scene.state.memory.table.names))
        scene.ask(_HOW_MANY_PLAYERS, "starting.how_many_or_same" if known else "starting.how_many")
        return
    if len(names) == 1 and variant in connecteam.VARIANTS and _fits(variant, 2) and plan.dealing in (None, "box"):
        scene.ask(_PARTNER, "starting.offer_partner")
        return
    if len(names) == 1 and variant in connecteam.VARIANTS:
        plan = replace(plan, dealing="partner")
    if plan.dealing == "partner":
        require(_fits(variant, 2), "partner_no_missions")
        names = (names[0] if len(names) == 1 else "", "")
    try:
        game = _new_game(scene, plan, variant, len(names))
    except IllegalMove as refusal:
        if scene.playing:
            raise
        # The game that was asked for is kept, so that "four players, then" is all it takes.
        scene.say(f"refusal.{refusal.reason}", **refusal.facts)
        wrong_table = "players" in refusal.reason
        kept = replace(plan, names=None) if wrong_table else replace(plan, stars=None, teams=None)
        scene.set(plan=replace(kept, later=()))
        return
    if scene.playing and not (plan.confirmed or plan.amends):
        scene.ask(_REPLACE_GAME, "starting.replace_game")
    elif variant == "team3" and plan.stars is None and not plan.teach:
        scene.ask(_HOW_MANY_STARS, "starting.how_many_stars")
    else:
        _begin(scene, plan, game, names)


def _ask_game(scene: Scene, plan: Plan) -> None:
    if plan.wanted:
        scene.ask(_WHICH_GAME, "starting.which_game")
        return
    scene.queue.extend(plan.later)
    scene.set(plan=replace(plan, later=()))
    last = scene.state.memory.table
    if plan.names is not None:
        scene.remember(table=Table(plan.names, _team_name(scene, plan, plan.names)))
        say_table(scene, plan.names)
    if plan.team_name and plan.team_name != last.team:
        scene.remember(table=replace(scene.state.memory.table, team=plan.team_name))
        scene.say("players.team_named", team=plan.team_name)
    scene.say("starting.again_or_other" if scene.game else "starting.name_a_game")


def say_table(scene: Scene, names: tuple[str, ...]) -> None:
    if any(names):
        scene.say("players.named", players=len(names), names=called(names, *range(1, len(names) + 1)))
    else:
        scene.say("players.count", players=len(names))


def _rename(scene: Scene, plan: Plan) -> bool:
    """Names, and a Challenge's theme, need no new game. True if that was the whole plan."""
    table, game = scene.sitting.table, scene.sitting.game
    names = table.names if plan.names is None else plan.names
    if replace(plan, names=None, team_name=None, theme=None) != Plan() or len(names) != len(table.names):
        return False
    if plan.theme:
        if not (isinstance(game, ConnecTeam) and game.theme and scene.fresh):
            return False
        scene.update(replace(game, theme=plan.theme))
        scene.say("connecteam.theme_is", theme=plan.theme)
    scene.set_table(replace(table, names=names, team=plan.team_name or table.team))
    scene.set(plan=None)
    if plan.names is not None:
        say_table(scene, names)
    if plan.team_name:
        scene.say("players.team_named", team=plan.team_name)
    return True


def _family(game: str) -> str:
    return "team3" if game in team3.VARIANTS else "connecteam"


def _implied(plan: Plan) -> Plan:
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


def _plan_of(sitting: Sitting, table: Table) -> Plan:
    """The plan that would set this game up again."""
    game = sitting.game
    plan = Plan(game.variant, names=table.names or sitting.table.names, team_name=table.team)
    if not isinstance(game, ConnecTeam):
        teams = len(game.teams) if game.rules.race else None
        return replace(plan, stars=game.stars, teams=teams, separate=game.separate_blueprints)
    number = next((number for number, name in connecteam.MISSION_NAMES.items() if name == game.variant), None)
    plan = replace(plan, theme=game.theme or None, dealing=game.dealing, stars=3 if game.hard else 1)
    return replace(plan, game="mission", mission=number) if number else plan


def _merged(old: Plan, new: Plan) -> Plan:
    if new.names is not None and len(new.names) > 1 and old.dealing == "partner":
        old = replace(old, dealing="dealt")
    return replace(old, **{name: getattr(new, name) for name in _SLOTS if getattr(new, name) != getattr(Plan(), name)})


def _seats_for(scene: Scene, plan: Plan, players: int) -> tuple[str, ...]:
    """A number of players keeps the names already given, if it is their number."""
    known = plan.names or (scene.state.memory.table.names if _same_evening(scene) else ())
    return known if len(known) == players else ("",) * min(players, LARGEST_TABLE)


def _same_evening(scene: Scene) -> bool:
    return scene.state.played_at is not None and scene.now - scene.state.played_at < SAME_EVENING


def _fits(variant: str, players: int) -> bool:
    if variant in team3.VARIANTS:
        return team3.VARIANTS[variant].least_players <= players <= team3.VARIANTS[variant].most_players
    return connecteam.VARIANTS[variant].least_players <= players <= connecteam.MOST_PLAYERS


def _assumed_names(scene: Scene, plan: Plan, variant: str) -> tuple[str, ...] | None:
    """Who plays, where that goes without saying."""
    last = scene.state.memory.table.names
    if plan.team_name:
        played = [one.table for one in _records(scene) if records.team_of(one.table) == plan.team_name.casefold()]
        if played and _fits(variant, len(played[-1].names)):
            return played[-1].names
    possible = [players for players in range(1, LARGEST_TABLE) if _fits(variant, players)]
    unasked = plan.dealing not in (None, "box") or len(possible) == 1
    if len(last) in possible and (unasked or _same_evening(scene)):
        return last
    return ("",) * possible[0] if unasked else None


def _records(scene: Scene) -> tuple[Record, ...]:
    return records.all_records(scene.state.memory, scene.state.sitting)


def _team_name(scene: Scene, plan: Plan, names: tuple[str, ...]) -> str:
    last = scene.state.memory.table
    if plan.team_name is not None:
        return plan.team_name
    return last.team if last.names in (names, ()) or any(name in last.names for name in names if name) else ""


def _variant(scene: Scene, plan: Plan) -> str:
    assert plan.game
    if plan.game != "mission":
        return plan.game
    number = plan.mission
    if number is None:
        team = _team_name(scene, plan, plan.names or scene.state.memory.table.names)
        number = records.next_mission(records.campaign(_records(scene), Table(team=team))) or 1
    require(number in connecteam.MISSIONS, "no_such_mission", most=len(connecteam.MISSIONS))
    return connecteam.MISSION_NAMES[number]


def _number(scene: Scene, plan: Plan) -> int:
    if plan.amends:
        return scene.sitting.number
    numbers = [one.number for one in scene.state.memory.records]
    return max([scene.state.sitting.number if scene.state.sitting else 0, *numbers]) + 1


def _suggested_theme(scene: Scene) -> str:
    themes = [*entry("themes.family"), *(entry("themes.adult") if scene.state.settings.adult_themes else ())]
    last = scene.game.theme if isinstance(scene.game, ConnecTeam) else ""
    if last in themes:
        return str(themes[(themes.index(last) + 1) % len(themes)])
    return str(scene.chance("theme", _number(scene, Plan())).choice(themes))


def _new_game(scene: Scene, plan: Plan, variant: str, players: int) -> Game:
    if variant in team3.VARIANTS:
        stars = 1 if plan.stars is None or not team3.VARIANTS[variant].has_stars else plan.stars
        game = team3_moves.new_game(variant, players, stars, plan.teams)
        require(plan.boxes != 1 or not game.needs_both_boxes, "needs_both_boxes")
        return replace(game, separate_blueprints=bool(plan.separate))
    drawn = connecteam_moves.new_game(variant, players, scene.chance("objectives", _number(scene, plan)))
    return replace(drawn, theme=(plan.theme or _suggested_theme(scene)) if drawn.rules.theme_bands else "")


def _begin(scene: Scene, plan: Plan, game: Game, names: tuple[str, ...]) -> None:
    number, before = _number(scene, plan), scene.state.sitting if plan.amends else None
    if isinstance(game, ConnecTeam):
        if before and isinstance(before.game, ConnecTeam):
            game = _carried_over(before.game, game)
        game = no_box.prepared(scene, game, number, plan.dealing or "box", hard=(plan.stars or 1) >= 3)
    table = Table(names, _team_name(scene, plan, names), before.table.race_teams if before else ())
    scene.remember(records=_records(scene))
    if plan.dealing != "partner":
        scene.remember(table=table)
    score_only = scene.state.score_only and plan.dealing != "partner"
    scene.set(sitting=Sitting(number, table, game, score_only), flow=Flow(), plan=None, played_at=scene.now)
    scene.queue.extend(plan.later)
    title = line(f"title.{game.variant}")
    if plan.dealing == "partner":
        scene.say("starting.title_partner", title=title)
    else:
        who = called(names, *range(1, len(names) + 1)) if all(names) and len(names) <= 6 else None
        scene.say("starting.title", title=title, who=who or line("player.count", players=len(names)))
    if plan.teach:
        teaching.begin(scene)
    else:
        games.standing(game).opening(scene)
        scene.cue = True


def _carried_over(before: ConnecTeam, game: ConnecTeam) -> ConnecTeam:
    """The objectives and piles on the table stay, where the new set-up allows them."""
    game = replace(game, piles=before.piles if before.dealing == "box" else None)
    try:
        return replace(game, objectives=before.objectives)
    except IllegalMove:
        return game


def _amend(scene: Scene, **changes: object) -> None:
    scene.set(plan=replace(scene.state.plan or Plan(), **changes))  # type: ignore[arg-type]
    advance(scene)


def _players_given(scene: Scene, intent: Intent, _: None) -> None:
    if intent.name == "no":
        scene.ask(_HOW_MANY_PLAYERS, "starting.how_many")
        return
    given = Intent("players", {"players": intent.slots["value"]}) if intent.name == "number" else Intent("same_table")
    gather(scene, given)
    advance(scene)


def _same_players(scene: Scene, _: None) -> None:
    if scene.state.memory.table.names and not scene.playing:
        _amend(scene, names=scene.state.memory.table.names)
    else:
        scene.set(plan=None)


def _stars_given(scene: Scene, intent: Intent, _: None) -> None:
    _amend(scene, stars=intent.slots["value"])


def _drop_plan(scene: Scene, _: None) -> None:
    scene.set(plan=None)


def _declined(scene: Scene, _: Intent, __: None) -> None:
    scene.set(plan=None)
    scene.say("manners.carry_on" if scene.playing else "manners.fine")
    scene.cue = scene.playing


_WHICH_GAME = Query("game", {"no": _declined}, "game", _drop_plan, planning=True)
_HOW_MANY_PLAYERS = Query(
    "players", dict.fromkeys(("number", "yes", "no"), _players_given), "number", _same_players, planning=True
)
_HOW_MANY_STARS = Query(
    "stars", {"number": _stars_given}, "number", lambda scene, _: _amend(scene, stars=1), planning=True
)
_PARTNER = Query(
    "yes_no",
    {**dict.fromkeys(("yes", "okay"), lambda scene, *_: _amend(scene, dealing="partner")), "no": _declined},
    passed=_drop_plan,
)
_REPLACE_GAME = Query(
    "yes_no",
    {**dict.fromkeys(("yes", "okay"), lambda scene, *_: _amend(scene, confirmed=True)), "no": _declined},
    passed=_drop_plan,
    confirms=("play", "play_again"),
)
