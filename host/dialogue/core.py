"""The dialogue step. It does no I/O and reads no clock, so live, recorded and typed play all run the same one."""

from dataclasses import replace

from engine.connecteam.game import Game as ConnecTeam
from engine.team3.game import Game as Team3
from grammars.lines import entry
from host.dialogue import games, heeding, listening, manners
from host.dialogue.connecteam import answers
from host.dialogue.connecteam import standing as connecteam_standing
from host.dialogue.scene import Scene
from host.dialogue.state import Flow, State
from host.dialogue.team3 import clock, rounds
from host.messages import Answered, Count, Heard, Hush, Input, Output, Quiet, Say, Started, TimerFired, Trouble

SHORT_OUTAGE = 60.0  # after a longer one, the table says when the clock goes on


def step(state: State, given: Input, now: float) -> tuple[State, list[Output]]:
    scene = Scene(state, now)
    match given:
        case Started():
            _started(scene)
        case Heard():
            heeding.heard(scene, given)
        case Answered(ruling=ruling):
            heeding.answered(scene, ruling)
        case TimerFired():
            _timer(scene, given)
        case Quiet():
            _quiet(scene)
        case Trouble():
            _trouble(scene, given)
    _finish(scene, state, given)
    return scene.state, scene.outputs


def closing(state: State, now: float) -> State:
    """The state to save when the program ends: a running clock as it stands."""
    scene = Scene(state, now)
    if state.flow.clock:
        clock.stop(scene)
    return scene.state


def upcoming(state: State) -> list[str]:
    """Sentences that may soon be wanted at short notice."""
    scene = Scene(state, 0.0)
    if isinstance(scene.game, Team3) and scene.playing:
        keys, words = entry("upcoming.team3"), entry("count.down")
    elif scene.playing:
        keys, words = entry("upcoming.connecteam"), entry("count.up")
    else:
        keys, words = entry("upcoming.idle"), []
    return [*words, *(scene.preview(key) for key in keys)]


def _started(scene: Scene) -> None:
    game = scene.game
    scene.set(first_game=scene.sitting.number + game.over if game else 1)
    if scene.playing:
        manners.offer_saved_game(scene)
    elif game:
        scene.set(flow=Flow(announced=games.standing(game).outcome(scene)))
    else:
        scene.say("manners.greeting")


def _quiet(scene: Scene) -> None:
    if scene.state.quiet_since is None:
        scene.set(quiet_since=scene.now)
    if scene.flow.clock:
        clock.go(scene)


def _timer(scene: Scene, fired: TimerFired) -> None:
    due = listening.next_timer(scene.state)
    if due is None or due[1] != fired.name:
        return
    ask = scene.state.ask
    match fired.name:
        case "clock":
            rounds.timer(scene, fired.hearing)
        case "count":
            answers.count(scene)
        case "reminder":
            scene.set(reminded=True)
            scene.aside(f"reminder.{listening.moment(scene)}" if scene.flow.lesson is None else "reminder.lesson")
        case "window" if ask and ask.query.lapses:
            heeding.pass_question(scene)
        case "window" if ask and ask.times == 1:
            scene.set(ask=replace(ask, times=2))
            scene.passing = True
            scene.outputs.append(Say(ask.prompt))
        case "window":
            scene.set(window_closed_at=scene.now, just_ruled=False)


def _trouble(scene: Scene, trouble: Trouble) -> None:
    scene.passing = True
    lost_at = scene.flow.sound_lost_at
    if trouble.kind == "device_lost":
        if scene.flow.clock:
            clock.stop(scene)
            scene.set_flow(sound_lost_at=scene.now)
        scene.set_flow(counting=False, held=True)
        scene.outputs.append(Hush())
    if not scene.state.asleep and (trouble.kind != "device_back" or scene.playing):
        scene.say(f"trouble.{trouble.kind}")
    if trouble.kind != "device_back" or not scene.playing or scene.flow.on_break:
        return
    scene.set_flow(sound_lost_at=None)
    if lost_at is not None and scene.now - lost_at <= SHORT_OUTAGE and scene.team3.attempt:
        clock.start(scene)
    else:
        scene.cue = listening.moment(scene) != "phase_one"


def _finish(scene: Scene, before: State, given: Input) -> None:
    """What follows from the new state: the result, what comes next, the open question, and whom to listen to."""
    if scene.game and not scene.state.asleep:
        _report(scene)
    ask = scene.state.ask
    talked_over = isinstance(given, Heard | Answered) and _speech(scene)
    if ask and (ask.times == 0 or (talked_over and Say(ask.prompt) not in scene.outputs)):
        scene.set(ask=replace(ask, times=1))
        scene.outputs.append(Say(ask.prompt))
    spoken = _speech(scene)
    if spoken or any(isinstance(output, Count) for output in scene.outputs):
        reopens = not (isinstance(given, TimerFired) and given.name == "reminder")
        scene.set(quiet_since=None, window_closed_at=None if reopens else scene.state.window_closed_at)
    if spoken and not scene.passing:
        scene.set(last_said=spoken)
    listen = listening.listen(scene)
    if listen != before.listen or spoken:
        scene.outputs.append(listen)
    scene.set(listen=listen)


def _speech(scene: Scene) -> tuple[str, ...]:
    return tuple(output.text for output in scene.outputs if isinstance(output, Say) and not output.urgent)


def _report(scene: Scene) -> None:
    game, ask = scene.sitting.game, scene.state.ask
    standing = games.standing(game)
    if ask and ask.query.holds_result:
        return
    outcome = standing.outcome(scene) if game.over else None
    if isinstance(game, ConnecTeam) and _speech(scene) and not scene.flow.on_break:
        connecteam_standing.warn_if_lost(scene)
    if outcome != scene.flow.announced:
        scene.set_flow(announced=outcome, lesson=None, on_break=False)
        if outcome:
            scene.emit("game_over", **outcome, **({"ended_early": True} if game.stopped else {}))
            standing.announce(scene)
    if scene.cue and not (game.over or ask or scene.flow.counting or scene.flow.clock or scene.flow.lesson is not None):
        standing.cue(scene)
