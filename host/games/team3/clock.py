"""The round's clock: starting, pausing, its calls and ticks, and running out."""

from dataclasses import replace

from engine.table import require
from engine.team3 import moves
from grammars.intents import Intent
from grammars.speaking.lines import duration, entry
from host.dialogue.hosting import Scene
from host.dialogue.house_rules import FAMILY_SECONDS
from host.dialogue.state import State
from host.games.team3.flow import Clock, Team3Flow, flow_of, game_of, set_flow
from host.messages import Count, Say

CALLS = (120, 60, 30)  # seconds left
TICKS = range(1, 11)
SAVES = range(15, 2000, 10)  # between the calls, so that waiting for the disk never delays one
GRACE = 3.0  # how long the verdict waits for a finish that may have begun in time
STALE = 2.0  # a call that is later than this would mislead


def round_seconds(scene: Scene) -> int:
    return scene.state.settings.round_seconds + FAMILY_SECONDS * scene.family


def start(scene: Scene, *_: object) -> None:
    """Count in. The clock itself runs from `go`, when "build" has been said."""
    if not game_of(scene).attempt:
        set_flow(scene, spent=0.0, credited=False)
    scene.update(moves.start_round(game_of(scene), round_seconds(scene)))
    scene.outputs.append(Count(tuple(entry("count.down"))))
    set_flow(scene, clock=Clock(), timed_out_at=None, sound_lost_at=None)
    scene.cue = False


def go(scene: Scene) -> None:
    game = game_of(scene)
    if flow_of(scene).clock == Clock() and game.attempt:
        deadline = scene.now + game.attempt.left if game.timed else None
        set_flow(scene, clock=Clock(deadline, game.attempt.left, since=scene.now))
        _post(scene, running=True)


def _post(scene: Scene, *, running: bool) -> None:
    game = game_of(scene)
    if game.attempt and game.timed:
        scene.emit("clock", left=round(game.attempt.left), running=running)


def note_time(scene: Scene, at: float) -> None:
    """Write the clock into the game as it stood at a moment, such as when a speaker began."""
    clock, attempt = flow_of(scene).clock, game_of(scene).attempt
    if clock and clock.since is not None and (spent := flow_of(scene).spent) is not None and at > clock.since:
        set_flow(scene, spent=spent + at - clock.since, clock=replace(clock, since=at))
    if clock and clock.deadline is not None and attempt:
        scene.update(moves.set_clock(game_of(scene), round(min(clock.deadline - at, attempt.length), 2)))


def stop(scene: Scene) -> None:
    note_time(scene, scene.began)
    if flow_of(scene).clock:
        _post(scene, running=False)
    set_flow(scene, clock=None)


def next_timer(state: State) -> float | None:
    clock = state.flow.of(Team3Flow).clock
    if clock is None or clock.deadline is None:
        return None
    return clock.grace_until if clock.grace_until is not None else clock.deadline - _next_mark(clock)


def _next_mark(clock: Clock) -> int:
    return max((mark for mark in (*CALLS, *TICKS, *SAVES) if mark < clock.mark), default=0)


def strike(scene: Scene, hearing: bool) -> bool:
    """The clock has reached its next mark. True when the round is lost by it."""
    clock, settings = flow_of(scene).clock, scene.state.settings
    assert clock and clock.deadline is not None
    if clock.grace_until is not None:
        return True
    mark = _next_mark(clock)
    set_flow(scene, clock=replace(clock, mark=mark, grace_until=None if mark else scene.now + GRACE))
    punctual = scene.now - (clock.deadline - mark) < STALE
    if mark == 0:
        scene.play("chime", urgent=True)
        return not hearing
    if mark in CALLS and settings.time_calls:
        scene.emit("time", left=mark)
        scene.outputs += [Say(scene.preview(f"team3.call_{mark}"), urgent=True)] if punctual else []
    elif mark in TICKS and settings.ticks and punctual:
        scene.play("tick", urgent=True)
    elif mark in SAVES:
        scene.update(moves.set_clock(game_of(scene), mark))
    return False


def pause(scene: Scene, *_: object) -> None:
    stop(scene)
    game = game_of(scene)
    assert game.attempt
    scene.say("team3.paused" if game.timed else "team3.paused_race", left=duration(game.attempt.left))


def say_time(scene: Scene, _: Intent) -> None:
    game, clock = game_of(scene), flow_of(scene).clock
    require(game.timed, "no_clock")
    if game.attempt is None:
        scene.say("team3.round_length", length=duration(round_seconds(scene) + game.easing.extra))
        return
    left = max(0.0, clock.deadline - scene.now) if clock and clock.deadline is not None else game.attempt.left
    scene.emit("time", left=round(left))
    scene.say("team3.time_left", left=duration(left))
