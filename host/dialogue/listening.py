"""Whom the host listens to in each moment, and what it does when nobody speaks."""

import math
from dataclasses import replace

from engine.connecteam.game import Game as ConnecTeam
from host.dialogue import games, teaching
from host.dialogue.connecteam import answers
from host.dialogue.scene import Scene
from host.dialogue.state import State
from host.dialogue.team3 import clock
from host.messages import Listen

QUESTION_WINDOW = 10.0
OVERRULE_WINDOW = 5.0
# Seconds of quiet for which the moment's bare replies count. Every other moment needs the wake word.
WINDOWS = {
    "ready": math.inf,
    "practice": math.inf,
    "roles": 90.0,
    "lesson": 90.0,
    "draft": 20.0,
    "next_pile": 20.0,
    "score_only": 20.0,
}
# Seconds of quiet before the one reminder. Laying the cards takes minutes.
REMINDERS = {"phase_one": 480.0, "pile": 120.0, "paused": 120.0, **dict.fromkeys(WINDOWS, 100.0)}
# The `for` of the `listen` event, where it is not the moment's own name.
WAITS_FOR = {
    **dict.fromkeys(("roles", "practice"), "ready"),
    **dict.fromkeys(("idle", "game_over"), "command"),
    "racing": "building",
    "phase_one": "piles",
    "score_only": "pile",
}
FREE_SPEECH = ("mend", "word", "draft")


def moment(scene: Scene) -> str:
    state = scene.state
    if state.asleep:
        return "asleep"
    if state.ask:
        return state.ask.query.moment
    if scene.flow.lesson is not None:
        return "practice" if teaching.practising(scene) else "lesson"
    return str(games.standing(scene.game).stage(scene)) if scene.game else "idle"


def _window(scene: Scene) -> float:
    if scene.state.ask:
        return QUESTION_WINDOW
    if scene.flow.on_break:
        return 0.0
    ruled = scene.state.just_ruled and isinstance(scene.game, ConnecTeam)
    return WINDOWS.get(moment(scene), OVERRULE_WINDOW if ruled else 0.0)


def names(scene: Scene) -> tuple[str, ...]:
    table = scene.state.sitting.table if scene.state.sitting else scene.state.memory.table
    return tuple(dict.fromkeys(filter(None, (*table.names, *table.race_teams, *scene.state.memory.table.names))))


def listen(scene: Scene) -> Listen:
    state, game, now = scene.state, scene.game, moment(scene)
    bare = _window(scene) > 0 and state.window_closed_at is None
    waits_for = "answer" if scene.flow.counting else state.ask.query.waits_for if state.ask else WAITS_FOR.get(now, now)
    wanted = Listen(waits_for, now, not bare, bare and now in FREE_SPEECH, names(scene), names=names(scene))
    if not isinstance(game, ConnecTeam) or game.over or state.asleep:
        return wanted
    if now == "practice":
        return replace(wanted, question=teaching.practice_question(), seats=game.pair)
    in_view = (
        (*game.offer, *(cards[0] for cards in game.drafted)) if game.offer else game.pile.cards if game.pile else ()
    )
    seats = {"ready": answers.speakers(scene), "pile": game.pair[:1], "draft": (game.drafter,)}.get(now, ())
    return replace(wanted, hints=(*wanted.hints, *in_view), question=answers.question(scene), seats=seats)


def next_timer(state: State) -> tuple[float, str] | None:
    """Timers follow from the state, so none can be left behind by an undo or a restart."""
    if (mark := clock.next_timer(state)) is not None:
        return mark, "clock"
    if state.quiet_since is None or state.asleep or state.flow.counting or state.flow.clock:
        return None
    scene = Scene(state, state.quiet_since)
    now, waits = moment(scene), {}
    if state.window_closed_at is None and 0 < _window(scene) < math.inf:
        waits["window"] = _window(scene)
    if not (state.ask or state.flow.on_break):
        if now in REMINDERS and not state.reminded:
            waits["reminder"] = REMINDERS[now]
        if now == "ready" and state.settings.thinking_seconds and not state.flow.held:
            waits["count"] = state.settings.thinking_seconds
    return min(((state.quiet_since + wait, name) for name, wait in waits.items()), default=None)
