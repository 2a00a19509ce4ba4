"""From a plan to a game: asking for what is missing, and beginning."""

from dataclasses import replace
from typing import Any

from engine.table import IllegalMove, require
from grammars.intents import Intent, without
from grammars.slots import Details
from grammars.speaking.lines import entry, line, title
from host.dialogue import family_play, planning, teaching
from host.dialogue.abilities import Planning, SettingUp
from host.dialogue.hosting import Names, Scene, ability
from host.dialogue.naming import called
from host.dialogue.state import GamePlan, QuestionKind, SharedFlow
from host.storage.saved import Game, Sitting, Table

MOST_NAMED = 6


def advance(scene: Scene) -> None:
    plan = scene.state.plan
    assert plan
    if plan.teach and scene.playing and replace(plan, game=None) == GamePlan(teach=True, wanted=True):
        assert scene.game
        if plan.game in (None, scene.hosting.name, scene.game.variant):
            scene.set(plan=None)
            teaching.begin(scene)
            return
    seated = scene.sitting.table.people if scene.playing else ()
    if scene.fresh and plan.wanted and plan.game == scene.sitting.game.variant and _only_names_them(scene, plan):
        scene.set(plan=(plan := replace(plan, amends=True)))
    starts_afresh = scene.fresh and plan.names is not None and len(plan.names) != len(seated)
    if not (plan.wanted or starts_afresh) and scene.playing and "family" in plan.details:
        family_play.switch(scene, plan.details["family"])
        plan = replace(plan, details=without(plan.details, "family"))
    if not plan.wanted and scene.playing and not _rename(scene, plan):
        new_game = any(plan.details.get(name) for game in scene.games for name in ability(game, Planning).restarting)
        require(scene.fresh or new_game, "game_under_way")
        plan = planning.replanned(scene, scene.sitting.table, plan)
        scene.set(plan=replace(plan, amends=scene.fresh, wanted=True))
    if scene.state.plan:
        _fill_in(scene, planning.implied_by(scene.games, scene.state.plan))


def _only_names_them(scene: Scene, plan: GamePlan) -> bool:
    """The host dealt without asking who plays, and is now told."""
    return any(plan.names or ()) and not any(scene.sitting.table.names) and bool(scene.household.lacks_box)


def _fill_in(scene: Scene, plan: GamePlan) -> None:
    plan = replace(plan, later=(*plan.later, *scene.queue))
    scene.queue.clear()
    scene.set(plan=plan)
    if plan.game is None:
        _ask_game(scene, plan)
        return
    hosting, plan = scene.hosting_of(plan.game), planning.with_household(scene, plan)
    variant = ability(hosting, Planning).variant(scene, plan)
    names = plan.names if plan.names is not None else planning.assumed_names(scene, plan, variant)
    if names is None:
        last = scene.state.memory.table.names
        key = "how_many" if len(last) not in planning.head_counts(scene, plan, variant) else "how_many_or_same"
        key = "same_people" if key == "how_many_or_same" and all(last) else key
        scene.ask(_HOW_MANY_PLAYERS, f"starting.{key}", names=last)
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
    if plan.wanted and _is_another_evening(scene) and not plan.teach:
        again = planning.replanned(scene, scene.state.memory.table, plan, next_time=True)
        variant = scene.able(Planning).variant(scene, again)
        how = entry("starting.how").get(f"{scene.hosting.name}_{again.details.get('dealing')}", "")
        scene.ask(
            _AS_LAST_TIME, "starting.as_last_time", about=again, title=title(variant), how=how, who=_who(again.names)
        )
        return
    if plan.wanted:
        scene.ask(_WHICH_GAME, "starting.which_game")
        return
    scene.queue.extend(plan.later)
    scene.set(plan=replace(plan, later=()))
    last = scene.state.memory.table
    if plan.names is not None:
        family = family_play.wanted(scene, plan, plan.names)
        scene.remember(table=Table(plan.names, planning.team_name(scene, plan, plan.names), family=family))
        _say_table(scene, plan.names)
    if plan.team_name and plan.team_name != last.team:
        scene.remember(table=replace(scene.state.memory.table, team=plan.team_name))
        scene.say("players.team_named", team=plan.team_name)
    if "family" in plan.details:
        family_play.switch(scene, plan.details["family"])
    scene.say("starting.again_or_other" if scene.game else "starting.name_a_game")


def _is_another_evening(scene: Scene) -> bool:
    has_table = bool(scene.game and scene.state.memory.table.names)
    return has_table and not scene.playing and not planning.same_evening(scene)


def _who(names: Names | None) -> str:
    if names and all(names) and len(names) <= MOST_NAMED:
        return called(names, *range(1, len(names) + 1))
    return line("player.count", players=len(names or ()))


def _say_table(scene: Scene, names: tuple[str, ...]) -> None:
    if any(names):
        scene.say("players.named", players=len(names), names=called(names, *range(1, len(names) + 1)))
    else:
        scene.say("players.count", players=len(names))


def _rename(scene: Scene, plan: GamePlan) -> bool:
    """Names, and some details, need no new game. True if that was the whole plan."""
    table = scene.sitting.table
    names = table.people if plan.names is None else plan.names
    if replace(plan, names=None, team_name=None, details={}) != GamePlan() or len(names) != len(table.people):
        return False
    if plan.details and not scene.able(Planning).adjust(scene, plan.details):
        return False
    given = iter(names)
    seated = (name if seat in (table.host, *table.left) else next(given) for seat, name in enumerate(table.names, 1))
    scene.set_table(replace(table, names=tuple(seated), team=plan.team_name or table.team))
    scene.set(plan=None)
    if plan.names is not None:
        _say_table(scene, names)
        family_play.notice_children(scene, tuple(name for name in names if name not in table.names))
    if plan.team_name:
        scene.say("players.team_named", team=plan.team_name)
    return True


def _begin(scene: Scene, plan: GamePlan, game: Game, names: Names) -> None:
    number, before = planning.number_of(scene, plan), scene.state.sitting if plan.amends else None
    hosting = scene.hosting_of(game.variant)
    table = Table(names, host=ability(hosting, SettingUp).host_seat(game))
    family = family_play.wanted(scene, plan, table.people, is_solo=table.is_solo)
    team, race_teams = planning.team_name(scene, plan, table.people), before.table.race_teams if before else ()
    table = replace(table, team=team, race_teams=race_teams, family=family)
    is_first = not any(record.variant in hosting.variants for record in scene.records)
    plan = replace(plan, names=names, details=plan.details | {"family": family})
    game = ability(hosting, SettingUp).prepared(scene, plan, game)
    expected = scene.state.memory.table if table.is_solo else replace(table, names=table.people, host=0)
    scene.remember(records=scene.records, known_cards=scene.known_cards, table=replace(expected, family=family))
    score_only = scene.state.score_only and not table.host
    scene.set(sitting=Sitting(number, table, game, score_only), flow=SharedFlow(), plan=None, played_at=scene.now)
    scene.queue.extend(plan.later)
    scene.emit("game_start", **scene.scoreboard)
    key = "title_partner" if table.is_solo else "title_with_host" if table.host else "title"
    scene.say(f"starting.{key}", title=title(game.variant, scene.language), who=_who(table.people))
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


def _as_last_time(scene: Scene, intent: Intent, again: GamePlan) -> None:
    if intent.name == "no":
        scene.ask(_WHICH_GAME, "starting.which_game")
        return
    scene.set(plan=again)
    advance(scene)


def drop_plan(scene: Scene, _: Any) -> None:
    scene.set(plan=None)


def declined(scene: Scene, _: Intent, __: None) -> None:
    scene.set(plan=None)
    scene.say("manners.carry_on" if scene.playing else "manners.fine")
    scene.cue = scene.playing


_WHICH_GAME = QuestionKind("game", {"no": declined}, "game", drop_plan, planning=True)
_AS_LAST_TIME = QuestionKind(
    "game", dict.fromkeys(("yes", "okay", "no"), _as_last_time), passed=drop_plan, planning=True
)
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
