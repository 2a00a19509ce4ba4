"""The dialogue step. It does no I/O and reads no clock, so live, recorded and typed play all run the same one."""

from collections.abc import Mapping
from dataclasses import replace

from grammars.speaking.lines import entry
from host.dialogue import dispatch, lasting, manners, moments
from host.dialogue.abilities import Clock, Explaining, Listening, Refereeing
from host.dialogue.hosting import Games, Scene, ability
from host.dialogue.state import SharedFlow, State
from host.messages import Answered, Count, Dialled, Heard, Hush, Input, Output, Quiet, Say, Started, TimerFired, Trouble


def step(state: State, given: Input, now: float, games: Games) -> tuple[State, list[Output]]:
    scene = Scene(state, now, games)
    match given:
        case Started():
            _started(scene)
        case Heard():
            dispatch.heard(scene, given)
        case Answered(own_count=True) if _counted_something_else(scene, given):
            pass
        case Answered(ruling=ruling):
            dispatch.answered(scene, ruling)
        case TimerFired():
            _timer(scene, given)
        case Quiet():
            _quiet(scene)
        case Trouble():
            _trouble(scene, given)
        case Dialled(volume=volume):
            scene.set_settings(volume=volume)
    _finish(scene, state, given)
    return scene.state, scene.outputs


def closing(state: State, now: float, games: Games) -> State:
    """The state to save when the program ends: a running clock as it stands."""
    scene = Scene(state, now, games)
    scene.able(Clock).closing(scene)
    return scene.state


def upcoming(state: State, games: Games) -> list[str]:
    """Sentences that may soon be wanted at short notice."""
    scene = Scene(state, 0.0, games)
    return (
        scene.able(Listening).upcoming(scene)
        if scene.playing
        else [scene.preview(key) for key in entry("upcoming.idle")]
    )


def may_speak_up(state: State, games: Games) -> bool:
    """Never over a count or a running clock, nor at night."""
    scene = Scene(state, 0.0, games)
    return not (state.asleep or scene.able(Clock).busy(scene))


def _started(scene: Scene) -> None:
    game = scene.game
    scene.set(first_game=scene.sitting.number + game.over if game else 1)
    scene.set(score_only=bool(game and scene.sitting.score_only))
    if scene.playing:
        manners.offer_saved_game(scene)
    elif game and not manners.ask_again(scene):
        scene.set(flow=SharedFlow(announced=scene.hosting.outcome(scene)))
    elif not game:
        scene.say("manners.greeting")


def _counted_something_else(scene: Scene, given: Answered) -> bool:
    """With no words after it, a count is of the cards unless a pile has been read."""
    question = scene.state.listen.question if scene.state.listen else None
    has_pile = bool(question and question.cards)
    return not scene.able(Refereeing).turn_due(scene) or (given.ruling.doubt == "silence" and not has_pile)


def _quiet(scene: Scene) -> None:
    if scene.state.quiet_since is None:
        scene.set(quiet_since=scene.now)
    scene.able(Clock).quiet(scene)


def _timer(scene: Scene, fired: TimerFired) -> None:
    due = moments.next_timer(scene.state, scene.games)
    if due is None or due[1] != fired.name:
        return
    ask = scene.state.ask
    match fired.name:
        case "reminder":
            scene.set(reminded=True)
            scene.aside(moments.row(scene).reminder)
        case "window" if ask and ask.kind.lapses:
            dispatch.pass_question(scene)
        case "window" if ask and ask.times == 1:
            scene.set(ask=replace(ask, times=2))
            scene.passing = True
            scene.outputs.append(Say(ask.prompt))
        case "window":
            scene.set(window_closed_at=scene.now, just_ruled=False)
        case _:
            scene.able(Clock).timer_fired(scene, fired)


def _trouble(scene: Scene, trouble: Trouble) -> None:
    scene.passing = True
    if trouble.kind == "device_lost":
        scene.able(Clock).sound_lost(scene)
        scene.outputs.append(Hush())
    if not scene.state.asleep and (trouble.kind != "device_back" or scene.playing):
        scene.say(f"trouble.{trouble.kind}")
    if trouble.kind == "device_back" and scene.playing and not scene.flow.on_break:
        scene.able(Clock).sound_back(scene)


def _finish(scene: Scene, before: State, given: Input) -> None:
    """What follows from the new state: the result, what comes next, the open question, and whom to listen to."""
    if scene.game and not (scene.state.asleep and before.asleep):
        _report(scene)
        _post_standing(scene)
    lasting.note(scene)
    if scene.state.settings.volume != before.settings.volume:
        scene.emit("volume", level=scene.state.settings.volume)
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
    listen = moments.listen(scene)
    if listen != before.listen or spoken:
        scene.outputs.append(listen)
    scene.set(listen=listen)


def _post_standing(scene: Scene) -> None:
    """It follows from the state, so a scoreboard is right after an undo or a restart too."""
    if (scene.playing or scene.flow.posted or _speech(scene)) and (board := scene.scoreboard) != scene.flow.posted:
        scene.set_flow(posted=board)
        scene.emit("standing", **board)


def _speech(scene: Scene) -> tuple[str, ...]:
    return tuple(output.text for output in scene.outputs if isinstance(output, Say) and not output.urgent)


def _emit_game_over(scene: Scene, outcome: Mapping[str, object]) -> None:
    scene.emit("game_over", **outcome, **({"ended_early": True} if scene.sitting.game.stopped else {}))


def _report(scene: Scene) -> None:
    game, ask, hosting = scene.sitting.game, scene.state.ask, scene.hosting
    if (ask and ask.kind.holds_result) or (scene.state.asleep and lasting.is_waiting(scene)):
        return
    outcome = hosting.outcome(scene) if game.over else None
    if scene.state.asleep:  # the farewell has given the score, but other programs have yet to hear of it
        if outcome and outcome != scene.flow.announced:
            _emit_game_over(scene, outcome)
        scene.set_flow(announced=outcome)
        return
    if _speech(scene) and not scene.flow.on_break:
        ability(hosting, Explaining).remark(scene)
    if outcome != scene.flow.announced:
        scene.set_flow(announced=outcome, lesson=None, on_break=False)
        if outcome:
            _emit_game_over(scene, outcome)
            hosting.announce(scene)
    if scene.cue and not (game.over or ask or ability(hosting, Clock).busy(scene) or scene.flow.lesson is not None):
        hosting.cue(scene)
