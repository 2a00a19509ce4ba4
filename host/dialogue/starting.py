"""From a plan to a game: asking for what is missing, and beginning."""

from dataclasses import replace
from typing import Any

from engine.table import IllegalMove, require
from grammars.intents import Intent, without
from grammars.slots import Details
from grammars.speaking.lines import line, title
from host.dialogue import family_play, planning, teaching
from host.dialogue.abilities import Planning, SettingUp
from host.dialogue.hosting import Scene, ability
from host.dialogue.naming import called
from host.dialogue.state import GamePlan, QuestionKind, SharedFlow
from host.storage.saved import Game, Sitting, Table


def advance(scene: Scene) -> None:
    plan = scene.state.plan
    assert plan
    if plan.teach and scene.playing and replace(plan, game=None) == GamePlan(teach=True, wanted=True):
        assert scene.game
        if plan.game in (None, scene.hosting.name, scene.game.variant):
            scene.set(plan=None)
            teaching.begin(scene)
            return
    if not plan.wanted and scene.playing and "family" in plan.details:
        family_play.switch(scene, plan.details["family"])
        plan = replace(plan, details=without(plan.details, "family"))
    if not plan.wanted and scene.playing and not _rename(scene, plan):
        new_game = any(plan.details.get(name) for game in scene.games for name in ability(game, Planning).restarting)
        require(scene.fresh or new_game, "game_under_way")
        plan = planning.replanned(scene, scene.sitting.table, plan)
        scene.set(plan=replace(plan, amends=scene.fresh, wanted=True))
    if scene.state.plan:
        _fill_in(scene, planning.implied_by(scene.games, scene.state.plan))


def _fill_in(scene: Scene, plan: GamePlan) -> None:
    plan = replace(plan, later=(*plan.later, *scene.queue))
    scene.queue.clear()
    scene.set(plan=plan)
    if plan.game is None:
        _ask_game(scene, plan)
        return
    hosting = scene.hosting_of(plan.game)
    variant = ability(hosting, Planning).variant(scene, plan)
    names = plan.names if plan.names is not None else planning.assumed_names(scene, plan, variant)
    if names is None:
        known = len(scene.state.memory.table.names) in hosting.seats(variant)
        scene.ask(_HOW_MANY_PLAYERS, "starting.how_many_or_same" if known else "starting.how_many")
        return
    if (seated := ability(hosting, SettingUp).seated(scene, plan, variant, names)) is None:
        return
    plan, names = seated
    try:
        game = hosting.new_game(scene, plan, variant, len(names))
    except IllegalMove as refusal:
        if scene.playing:
            raise
        # The game that was asked for is kept, so that "four players, then" is all it takes.
        scene.say(f"refusal.{refusal.reason}", **refusal.facts)
        if "players" in refusal.reason:
            scene.set(plan=replace(plan, names=None, later=()))
        else:
            scene.set(
                plan=replace(plan, details=without(plan.details, *ability(hosting, SettingUp).refusable), later=())
            )
        return
    if scene.playing and not (plan.confirmed or plan.amends):
        scene.ask(_REPLACE_GAME, "starting.replace_game")
    elif not ability(hosting, SettingUp).ask_missing(scene, plan):
        _begin(scene, plan, game, names)


def _ask_game(scene: Scene, plan: GamePlan) -> None:
    if plan.wanted:
        scene.ask(_WHICH_GAME, "starting.which_game")
        return
    scene.queue.extend(plan.later)
    scene.set(plan=replace(plan, later=()))
    last = scene.state.memory.table
    if plan.names is not None:
        family = family_play.wanted(scene, plan, plan.names, host_plays=False)
        scene.remember(table=Table(plan.names, planning.team_name(scene, plan, plan.names), family=family))
        _say_table(scene, plan.names)
    if plan.team_name and plan.team_name != last.team:
        scene.remember(table=replace(scene.state.memory.table, team=plan.team_name))
        scene.say("players.team_named", team=plan.team_name)
    if "family" in plan.details:
        family_play.switch(scene, plan.details["family"])
    scene.say("starting.again_or_other" if scene.game else "starting.name_a_game")


def _say_table(scene: Scene, names: tuple[str, ...]) -> None:
    if any(names):
        scene.say("players.named", players=len(names), names=called(names, *range(1, len(names) + 1)))
    else:
        scene.say("players.count", players=len(names))


def _rename(scene: Scene, plan: GamePlan) -> bool:
    """Names, and some details, need no new game. True if that was the whole plan."""
    table = scene.sitting.table
    names = table.names if plan.names is None else plan.names
    if replace(plan, names=None, team_name=None, details={}) != GamePlan() or len(names) != len(table.names):
        return False
    if plan.details and not scene.able(Planning).adjust(scene, plan.details):
        return False
    scene.set_table(replace(table, names=names, team=plan.team_name or table.team))
    scene.set(plan=None)
    if plan.names is not None:
        _say_table(scene, names)
    if plan.team_name:
        scene.say("players.team_named", team=plan.team_name)
    return True


def _begin(scene: Scene, plan: GamePlan, game: Game, names: tuple[str, ...]) -> None:
    number, before = planning.number_of(scene, plan), scene.state.sitting if plan.amends else None
    hosting = scene.hosting_of(game.variant)
    family = family_play.wanted(scene, plan, names, host_plays=plan.details.get("dealing") == "partner")
    is_first = not any(record.variant in hosting.variants for record in scene.records)
    game = ability(hosting, SettingUp).prepared(scene, replace(plan, details=plan.details | {"family": family}), game)
    host_plays = ability(hosting, SettingUp).host_plays(game)
    table = Table(names, planning.team_name(scene, plan, names), before.table.race_teams if before else (), family)
    scene.remember(records=scene.records, known_cards=scene.known_cards)
    scene.remember(table=replace(scene.state.memory.table, family=family) if host_plays else table)
    score_only = scene.state.score_only and not host_plays
    scene.set(sitting=Sitting(number, table, game, score_only), flow=SharedFlow(), plan=None, played_at=scene.now)
    scene.queue.extend(plan.later)
    scene.emit("game_start", **scene.scoreboard)
    name = title(game.variant, scene.language)
    if host_plays:
        scene.say("starting.title_partner", title=name)
    else:
        who = called(names, *range(1, len(names) + 1)) if all(names) and len(names) <= 6 else None
        scene.say("starting.title", title=name, who=who or line("player.count", players=len(names)))
    if family:
        scene.say("family.on")
    if plan.teach:
        teaching.begin(scene)
    else:
        if is_first:
            teaching.mention(scene)
        hosting.opening(scene)
        scene.cue = True


def amend(scene: Scene, details: Details | None = None, **changes: Any) -> None:
    """Add a reply to the plan, and go on with it."""
    plan = scene.state.plan or GamePlan()
    scene.set(plan=replace(plan, details=plan.details | (details or {}), **changes))
    advance(scene)


def _players_given(scene: Scene, intent: Intent, _: None) -> None:
    if intent.name == "no":
        scene.ask(_HOW_MANY_PLAYERS, "starting.how_many")
        return
    given = Intent("players", {"players": intent.number}) if intent.name == "number" else Intent("same_table")
    planning.gather(scene, given)
    advance(scene)


def _same_players(scene: Scene, _: None) -> None:
    if scene.state.memory.table.names and not scene.playing:
        amend(scene, names=scene.state.memory.table.names)
    else:
        scene.set(plan=None)


def _confirmed(scene: Scene, _: Intent, __: None) -> None:
    amend(scene, confirmed=True)


def drop_plan(scene: Scene, _: None) -> None:
    scene.set(plan=None)


def declined(scene: Scene, _: Intent, __: None) -> None:
    scene.set(plan=None)
    scene.say("manners.carry_on" if scene.playing else "manners.fine")
    scene.cue = scene.playing


_WHICH_GAME = QuestionKind("game", {"no": declined}, "game", drop_plan, planning=True)
_HOW_MANY_PLAYERS = QuestionKind(
    "players", dict.fromkeys(("number", "yes", "no"), _players_given), "number", _same_players, planning=True
)
_REPLACE_GAME = QuestionKind(
    "yes_no",
    {**dict.fromkeys(("yes", "okay"), _confirmed), "no": declined},
    passed=drop_plan,
    planning=True,
    confirms=("play", "play_again"),
)
