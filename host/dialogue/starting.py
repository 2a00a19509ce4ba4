"""From a plan to a game: asking for what is missing, and beginning."""

from dataclasses import replace
from typing import Any

from engine.connecteam import variants as connecteam
from engine.connecteam.game import Game as ConnecTeam
from engine.table import IllegalMove, require
from grammars.commands import Intent
from grammars.lines import line
from host.dialogue import games, plans, teaching
from host.dialogue.connecteam import no_box
from host.dialogue.naming import called
from host.dialogue.scene import Scene
from host.dialogue.state import Flow, Plan, Query
from host.storage import records
from host.storage.saved import Game, Sitting, Table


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
        plan = plans.merged(plans.plan_of(scene.sitting, scene.sitting.table), plan)
        scene.set(plan=replace(plan, amends=scene.fresh, wanted=True))
    if scene.state.plan:
        _fill_in(scene, plans.implied(scene.state.plan))


def _fill_in(scene: Scene, plan: Plan) -> None:
    plan = replace(plan, later=(*plan.later, *scene.queue))
    scene.queue.clear()
    scene.set(plan=plan)
    if plan.game is None:
        _ask_game(scene, plan)
        return
    variant = plans.variant_of(scene, plan)
    names = plan.names if plan.names is not None else plans.assumed_names(scene, plan, variant)
    if names is None:
        known = plans.fits(variant, len(scene.state.memory.table.names))
        scene.ask(_HOW_MANY_PLAYERS, "starting.how_many_or_same" if known else "starting.how_many")
        return
    if len(names) == 1 and variant in connecteam.VARIANTS and plans.fits(variant, 2) and plan.dealing in (None, "box"):
        scene.ask(_PARTNER, "starting.offer_partner")
        return
    if len(names) == 1 and variant in connecteam.VARIANTS:
        plan = replace(plan, dealing="partner")
    if plan.dealing == "partner":
        require(plans.fits(variant, 2), "partner_no_missions")
        names = (names[0] if len(names) == 1 else "", "")
    try:
        game = plans.new_game(scene, plan, variant, len(names))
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
        scene.remember(table=Table(plan.names, plans.team_name(scene, plan, plan.names)))
        _say_table(scene, plan.names)
    if plan.team_name and plan.team_name != last.team:
        scene.remember(table=replace(scene.state.memory.table, team=plan.team_name))
        scene.say("players.team_named", team=plan.team_name)
    scene.say("starting.again_or_other" if scene.game else "starting.name_a_game")


def _say_table(scene: Scene, names: tuple[str, ...]) -> None:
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
        _say_table(scene, names)
    if plan.team_name:
        scene.say("players.team_named", team=plan.team_name)
    return True


def _begin(scene: Scene, plan: Plan, game: Game, names: tuple[str, ...]) -> None:
    number, before = plans.number_of(scene, plan), scene.state.sitting if plan.amends else None
    if isinstance(game, ConnecTeam):
        if before and isinstance(before.game, ConnecTeam):
            game = _carried_over(before.game, game)
        game = no_box.prepared(scene, game, number, plan.dealing or "box", hard=(plan.stars or 1) >= 3)
    table = Table(names, plans.team_name(scene, plan, names), before.table.race_teams if before else ())
    scene.remember(records=records.all_records(scene.state.memory, scene.state.sitting))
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


def _amend(scene: Scene, **changes: Any) -> None:
    scene.set(plan=replace(scene.state.plan or Plan(), **changes))
    advance(scene)


def _players_given(scene: Scene, intent: Intent, _: None) -> None:
    if intent.name == "no":
        scene.ask(_HOW_MANY_PLAYERS, "starting.how_many")
        return
    given = Intent("players", {"players": intent.number}) if intent.name == "number" else Intent("same_table")
    plans.gather(scene, given)
    advance(scene)


def _same_players(scene: Scene, _: None) -> None:
    if scene.state.memory.table.names and not scene.playing:
        _amend(scene, names=scene.state.memory.table.names)
    else:
        scene.set(plan=None)


def _stars_given(scene: Scene, intent: Intent, _: None) -> None:
    _amend(scene, stars=intent.number)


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
    planning=True,
    confirms=("play", "play_again"),
)
