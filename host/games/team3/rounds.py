"""How a round of TEAM3 starts and ends, and second thoughts about the last one."""

from engine.table import require
from engine.team3 import moves
from engine.team3.game import Ending, Game
from engine.team3.things import FIRST_THING, thing
from grammars import slots
from grammars.intents import Intent
from grammars.speaking.lines import duration
from host.dialogue.hosting import LastingQuestions, Scene
from host.dialogue.naming import seat_of
from host.dialogue.state import QuestionKind
from host.games.team3 import clock, describing, standing
from host.games.team3.flow import flow_of, game_of, set_flow
from host.games.team3.teams import team, team_of
from host.storage import records


def timer(scene: Scene, hearing: bool) -> None:
    if clock.strike(scene, hearing):
        time_up(scene)


def time_up(scene: Scene) -> None:
    running = flow_of(scene).clock
    assert running
    ended(scene, moves.end_round(moves.set_clock(game_of(scene), 0), "time"))
    set_flow(scene, timed_out_at=running.deadline)


def finished(scene: Scene, intent: Intent[slots.Finish]) -> None:
    game, timed_out_at = game_of(scene), flow_of(scene).timed_out_at
    if game.attempt is None:
        lost_on_time = bool(game.rounds) and game.rounds[-1].ending == "time"
        require(lost_on_time, "game_over" if game.over else "no_round")
        built = {*game.rounds[-1].attempt.built, intent.slots.get("side")}
        whole = "side" not in intent.slots or built >= set(game.rules.structures)
        require(whole and timed_out_at is not None and scene.began < timed_out_at, "too_late")
        ended(scene, moves.had_it(game, round((timed_out_at or 0) - scene.began, 2)))
    elif game.rules.race and "team" not in intent.slots:
        _freeze(scene, intent)
    else:
        clock.note_time(scene, scene.began)
        after = moves.finish(game_of(scene), _team(scene, intent), intent.slots.get("side"))
        if after.attempt:
            scene.update(after)
            scene.say("team3.side_done", side=intent.slots["side"])
        else:
            ended(scene, after)


def drop_out(scene: Scene, intent: Intent[slots.Foul]) -> None:
    game = game_of(scene)
    require(game.attempt, "game_over" if game.over else "no_round")
    if game.rules.race and "who" in intent.slots:
        intent = Intent(intent.name, {"team": _team_of_seat(scene, seat_of(scene, intent.slots["who"][0]))})
    if game.rules.race and "team" not in intent.slots:
        _freeze(scene, intent)
        return
    clock.note_time(scene, scene.began)
    ending: Ending = "foul" if intent.name == "foul" else "gave_up"
    after = moves.drop_out(game_of(scene), ending, _team(scene, intent))
    if after.attempt is None:
        ended(scene, after)
        return
    scene.update(after)
    scene.say("team3.team_out", team=team(scene, _team(scene, intent)))
    if not flow_of(scene).clock:
        clock.start(scene)


def talked(scene: Scene, intent: Intent[slots.Who]) -> None:
    """It is a foul for an Architect alone. Where nobody is named, the table is asked."""
    game = game_of(scene)
    require(game.attempt, "game_over" if game.over else "no_round")
    if "who" not in intent.slots:
        clock.stop(scene)
        scene.ask(_WAS_IT_A_FOUL, "team3.was_it_a_foul")
        return
    seat = seat_of(scene, intent.slots["who"][0])
    roles = game.roles(_team_of_seat(scene, seat))
    require(any(role.endswith("architect") and roles[role] == seat for role in roles), "may_talk")
    drop_out(scene, Intent("foul", {"who": (seat,)}))


def _team_of_seat(scene: Scene, seat: int) -> int:
    return next(number for number, members in enumerate(game_of(scene).teams, 1) if seat in members)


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
        ended(scene, moves.end_round(game, "no_score"))


def had_it(scene: Scene, intent: Intent) -> None:
    if game_of(scene).attempt:
        finished(scene, intent)
    else:
        ended(scene, moves.had_it(game_of(scene)))


def fell(scene: Scene, intent: Intent) -> None:
    game = game_of(scene)
    side = intent.slots["side"] if intent.slots.get("side") in game.rules.structures else None
    if not game.attempt:
        require(not game.rounds or game.rounds[-1].team, "already_failure")
        _take_back(scene, side)
        return
    for fallen in [side] if side else game.attempt.built:
        scene.update(moves.unbuild(game_of(scene), fallen))
    scene.say("team3.side_fell" if side else "team3.build_again", side=side)
    if not flow_of(scene).clock:
        scene.say("team3.say_resume")


def lift_foul(scene: Scene, _: Intent) -> None:
    require(game_of(scene).rounds and game_of(scene).rounds[-1].ending == "foul", "no_foul")
    _take_back(scene)


def _take_back(scene: Scene, fallen: str | None = None) -> None:
    scene.update(moves.take_back(game_of(scene), fallen))
    scene.say("team3.taken_back")
    if game_of(scene).rules.described:
        scene.cue = True
    else:
        standing.offer_time_left(scene, _BUILD_ON)


def restart(scene: Scene, _: Intent) -> None:
    require(game_of(scene).attempt, "no_round")
    scene.ask(_RESTART, "team3.restart")


def _restarted(scene: Scene, _: Intent, __: None) -> None:
    scene.update(moves.restart_round(game_of(scene)))
    scene.say("team3.restarted")


def told_outcome(scene: Scene, intent: Intent[slots.Outcome]) -> None:
    (had_it if intent.slots["verdict"] == "match" else fell)(scene, intent)


def _team(scene: Scene, intent: Intent[slots.Team]) -> int:
    return team_of(scene, intent.slots["team"]) if game_of(scene).rules.race else 1


def _freeze(scene: Scene, intent: Intent) -> None:
    clock.stop(scene)
    scene.ask(_WHICH_TEAM, "team3.which_team", about=intent.name)


def _team_given(scene: Scene, intent: Intent[slots.Team], claim: str) -> None:
    named: Intent = Intent(claim, {"team": intent.slots.get("team", intent.number)})
    (finished if claim in ("finished", "had_it", "outcome", "overrule") else drop_out)(scene, named)


def ended(scene: Scene, game: Game) -> None:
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
        scene.say(f"ending.{'described_' * game.rules.described}{played.ending}")
    if seconds and scene.state.settings.remarks:
        is_record = before and played.record_time and round(seconds) < round(before.fastest_build or 0)
        scene.say("team3.record_time" if is_record else "team3.build_time", time=duration(seconds))
    card = thing(played.card) if played.card and played.card >= FIRST_THING and not game.rules.described else None
    if card and (game.over or game.rules.race or played.ending != "built"):
        describing.reveal(scene, card, "")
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
    standing.post_roles(scene)
    if card and played.ending == "built" and not game.rules.race:
        scene.ask(_GUESS, "team3.guess", about=card.number)
    else:
        _next_round(scene)


def _next_round(scene: Scene) -> None:
    standing.say_roles(scene)
    scene.say("architect.prepare" if game_of(scene).rules.described else "team3.prepare_again")
    scene.cue = False


def _guessed(scene: Scene, intent: Intent[slots.Word], card: int) -> None:
    describing.reveal(scene, thing(card), intent.slots.get("word", ""))
    _next_round(scene)


def _not_guessed(scene: Scene, card: int) -> None:
    if not scene.words:  # otherwise the table has gone on by itself
        describing.reveal(scene, thing(card), "")
    _next_round(scene)


def _foul_confirmed(scene: Scene, _: Intent, __: None) -> None:
    drop_out(scene, Intent("foul"))


def _build_seconds(scene: Scene) -> float | None:
    game = game_of(scene)
    played = game.rounds[-1]
    if played.ending != "built" or game.rules.described:
        return None
    return played.build_time if played.attempt.easing.pace == "timed" and not game.rules.race else flow_of(scene).spent


def _not_building_on(scene: Scene, _: Intent, __: None) -> None:
    ended(scene, moves.end_round(game_of(scene), "no_score" if game_of(scene).rules.race else "wrong"))


_WHICH_TEAM: QuestionKind[Scene, str] = QuestionKind(
    "team", {"team": _team_given, "number": _team_given, "no_score": no_score}, "team"
)
_BUILD_ON: QuestionKind[Scene, None] = QuestionKind(
    "count_again", {**dict.fromkeys(("yes", "okay", "ready"), clock.start), "no": _not_building_on}
)
_GUESS: QuestionKind[Scene, int] = QuestionKind(
    "guess", dict.fromkeys(("word", "pass", "ready", "next"), _guessed), "word", _not_guessed, lapses=True
)
_WAS_IT_A_FOUL: QuestionKind[Scene, None] = QuestionKind("yes_no", {"yes": _foul_confirmed, "no": clock.start})
_RESTART: QuestionKind[Scene, None] = QuestionKind(
    "yes_no", {"yes": _restarted, "okay": _restarted, "no": clock.pause}, confirms=("play_again",)
)
LASTING_QUESTIONS: LastingQuestions = {
    "which_team": (_WHICH_TEAM, str),
    "build_on": (_BUILD_ON, None),
    "foul": (_WAS_IT_A_FOUL, None),
}
