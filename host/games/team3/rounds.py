"""How a round of TEAM3 starts and ends, and second thoughts about the last one."""

from dataclasses import replace

from engine.table import require
from engine.team3 import moves
from engine.team3.game import Ending, Game
from grammars import slots
from grammars.intents import Intent
from grammars.speaking.lines import duration
from host.dialogue.hosting import LastingQuestions, Scene
from host.dialogue.naming import seat_of
from host.dialogue.state import QuestionKind
from host.games.team3 import clock, standing
from host.games.team3.flow import flow_of, game_of, set_flow
from host.games.team3.teams import team, team_of
from host.storage import records


def timer(scene: Scene, hearing: bool) -> None:
    if clock.strike(scene, hearing):
        time_up(scene)


def time_up(scene: Scene) -> None:
    running = flow_of(scene).clock
    assert running
    _ended(scene, moves.end_round(moves.set_clock(game_of(scene), 0), "time"))
    set_flow(scene, timed_out_at=running.deadline)


def finished(scene: Scene, intent: Intent[slots.Finish]) -> None:
    game, timed_out_at = game_of(scene), flow_of(scene).timed_out_at
    if game.attempt is None:
        lost_on_time = bool(game.rounds) and game.rounds[-1].ending == "time"
        require(lost_on_time, "game_over" if game.over else "no_round")
        built = {*game.rounds[-1].attempt.built, intent.slots.get("side")}
        whole = "side" not in intent.slots or built >= set(game.rules.structures)
        require(whole and timed_out_at is not None and scene.began < timed_out_at, "too_late")
        _ended(scene, moves.had_it(game, round((timed_out_at or 0) - scene.began, 2)))
    elif game.rules.race and "team" not in intent.slots:
        _freeze(scene, intent)
    else:
        clock.note_time(scene, scene.began)
        after = moves.finish(game_of(scene), _team(scene, intent), intent.slots.get("side"))
        if after.attempt:
            scene.update(after)
            scene.say("team3.side_done", side=intent.slots["side"])
        else:
            _ended(scene, after)


def drop_out(scene: Scene, intent: Intent[slots.Team]) -> None:
    game = game_of(scene)
    require(game.attempt, "game_over" if game.over else "no_round")
    if game.rules.race and "team" not in intent.slots:
        _freeze(scene, intent)
        return
    clock.note_time(scene, scene.began)
    ending: Ending = "foul" if intent.name == "foul" else "gave_up"
    after = moves.drop_out(game_of(scene), ending, _team(scene, intent))
    if after.attempt is None:
        _ended(scene, after)
        return
    scene.update(after)
    scene.say("team3.team_out", team=team(scene, _team(scene, intent)))
    if not flow_of(scene).clock:
        clock.start(scene)


def no_score(scene: Scene, intent: Intent[slots.Tie], _: object = None) -> None:
    """A tie, or a blueprint that nobody wants. Called just after a point, a tie takes that point back."""
    game = game_of(scene)
    if game.cards and not (game.attempt or game.over or intent.slots.get("tie")):
        scene.update(moves.skip_card(game))
        standing.call_roles(scene)
        return
    require(game.rules.race, "no_skipping")
    if game.attempt is None and intent.slots.get("tie"):
        game = moves.take_back(game)
    if game.attempt is None:
        require(not game.over, "game_over")
        scene.say("team3.new_card")
    else:
        _ended(scene, moves.end_round(game, "no_score"))


def had_it(scene: Scene, intent: Intent) -> None:
    if game_of(scene).attempt:
        finished(scene, intent)
    else:
        _ended(scene, moves.had_it(game_of(scene)))


def fell(scene: Scene, _: Intent) -> None:
    if game_of(scene).attempt:
        scene.say("team3.build_again")
    else:
        require(not game_of(scene).rounds or game_of(scene).rounds[-1].team, "already_failure")
        _take_back(scene)


def lift_foul(scene: Scene, _: Intent) -> None:
    require(game_of(scene).rounds and game_of(scene).rounds[-1].ending == "foul", "no_foul")
    _take_back(scene)


def _take_back(scene: Scene) -> None:
    scene.update(moves.take_back(game_of(scene)))
    scene.say("team3.taken_back")
    standing.offer_time_left(scene, _BUILD_ON)


def restart(scene: Scene, _: Intent) -> None:
    require(game_of(scene).attempt, "no_round")
    scene.ask(_RESTART, "team3.restart")


def _restarted(scene: Scene, _: Intent, __: None) -> None:
    scene.update(moves.restart_round(game_of(scene)))
    scene.say("team3.restarted")


def told_outcome(scene: Scene, intent: Intent[slots.Outcome]) -> None:
    (had_it if intent.slots["verdict"] == "match" else fell)(scene, intent)


def set_lineup(scene: Scene, intent: Intent[slots.Lineup]) -> None:
    game = game_of(scene)
    require(game.rules.race, "not_a_race")
    groups: list[list[int]] = [[]]
    for who in intent.slots["lineup"]:
        if who == "/":
            groups.append([])
        else:
            groups[-1].append(seat_of(scene, who))
    if "team" in intent.slots:  # one team named: those it leaves over keep their teams as far as they can
        named = team_of(scene, intent.slots["team"])
        rest = [seat for number, one in enumerate(game.teams, 1) for seat in one if seat not in groups[0]]
        rest.sort(key=lambda seat: seat in game.teams[named - 1])
        others = [[seat for seat in one if seat in rest] for n, one in enumerate(game.teams, 1) if n != named]
        for seat in (seat for seat in rest if seat in game.teams[named - 1]):
            min(others, key=len).append(seat)
        groups = [*others[: named - 1], groups[0], *others[named - 1 :]]
    scene.update(moves.set_teams(game, tuple(map(tuple, groups))))
    standing.say_teams(scene)
    standing.call_roles(scene)
    scene.cue = True


def name_team(scene: Scene, intent: Intent[slots.TeamTitle]) -> None:
    game, table = game_of(scene), scene.sitting.table
    require(game.rules.race, "not_a_race")
    number = team_of(scene, intent.slots["team"])
    titles = [*table.race_teams, *[""] * len(game.teams)][: len(game.teams)]
    titles[number - 1] = intent.slots["title"]
    scene.set_table(replace(table, race_teams=tuple(titles)))
    scene.say("team3.team_named", number=number, team=intent.slots["title"])


def _team(scene: Scene, intent: Intent[slots.Team]) -> int:
    return team_of(scene, intent.slots["team"]) if game_of(scene).rules.race else 1


def _freeze(scene: Scene, intent: Intent) -> None:
    clock.stop(scene)
    scene.ask(_WHICH_TEAM, "team3.which_team", about=intent.name)


def _team_given(scene: Scene, intent: Intent[slots.Team], claim: str) -> None:
    named: Intent = Intent(claim, {"team": intent.slots.get("team", intent.number)})
    (finished if claim in ("finished", "had_it", "outcome", "overrule") else drop_out)(scene, named)


def _ended(scene: Scene, game: Game) -> None:
    before = records.fastest_build(records.comparable(scene.records, scene.sitting.table))
    scene.update(game)
    set_flow(scene, clock=None, timed_out_at=None)
    played = game.rounds[-1]
    seconds = _build_seconds(scene)
    details = {**({"team": played.team} if game.rules.race else {}), **({} if played.counts else {"practice": True})}
    scene.emit("round_over", success=played.team is not None, seconds=round(seconds) if seconds else None, **details)
    if played.ending != "time":
        scene.play("match" if played.team else "miss")
    if game.rules.race:
        scene.say(f"ending.race_{played.ending}", team=team(scene, played.team) if played.team else "")
    else:
        scene.say(f"ending.{played.ending}")
    if seconds and scene.state.settings.remarks:
        is_record = before and played.record_time and round(seconds) < round(before.fastest_build or 0)
        scene.say("team3.record_time" if is_record else "team3.build_time", time=duration(seconds))
    if game.over:
        return
    if not played.counts:
        scene.say("team3.was_practice")
    elif game.rules.race:
        standing.say_score(scene)
    elif played.team:
        scene.say("team3.successes", wins=game.scores[0], wins_at=game.wins_at)
    else:
        scene.say("team3.failures", losses=game.failures, loses_at=game.loses_at)
    standing.call_roles(scene)
    scene.say("team3.prepare_again")
    scene.cue = False


def _build_seconds(scene: Scene) -> float | None:
    game = game_of(scene)
    played = game.rounds[-1]
    if played.ending != "built":
        return None
    return played.build_time if played.attempt.easing.pace == "timed" and not game.rules.race else flow_of(scene).spent


def _not_building_on(scene: Scene, _: Intent, __: None) -> None:
    _ended(scene, moves.end_round(game_of(scene), "no_score" if game_of(scene).rules.race else "wrong"))


_WHICH_TEAM: QuestionKind[Scene, str] = QuestionKind(
    "team", {"team": _team_given, "number": _team_given, "no_score": no_score}, "team"
)
_BUILD_ON: QuestionKind[Scene, None] = QuestionKind(
    "count_again", {**dict.fromkeys(("yes", "okay", "ready"), clock.start), "no": _not_building_on}
)
_RESTART: QuestionKind[Scene, None] = QuestionKind(
    "yes_no", {"yes": _restarted, "okay": _restarted, "no": clock.pause}, confirms=("play_again",)
)
LASTING_QUESTIONS: LastingQuestions = {"which_team": (_WHICH_TEAM, str), "build_on": (_BUILD_ON, None)}
