"""Which moment it is, and what its row in the language says: whom to listen to, and what to do in a silence."""

import math

from grammars.language import Moment
from host.dialogue import teaching
from host.dialogue.abilities import Clock, Listening, Refereeing
from host.dialogue.hosting import Games, Scene
from host.dialogue.state import State
from host.messages import Listen

QUESTION_WINDOW = 10.0
OVERRULE_WINDOW = 5.0


def moment(scene: Scene) -> str:
    if scene.state.asleep:
        return "asleep"
    return scene.state.ask.kind.moment if scene.state.ask else moment_of_play(scene)


def moment_of_play(scene: Scene) -> str:
    """What it would be with no question open."""
    if scene.flow.lesson is not None:
        return "practice" if teaching.practising(scene) else "lesson"
    return scene.hosting.moment(scene) if scene.game else "idle"


def row(scene: Scene) -> Moment:
    return scene.language.moments[moment(scene)]


def _window(scene: Scene) -> float:
    if scene.state.ask:
        return QUESTION_WINDOW
    if scene.flow.on_break:
        return 0.0
    return row(scene).window or (OVERRULE_WINDOW if scene.state.just_ruled else 0.0)


def names(scene: Scene) -> tuple[str, ...]:
    table = scene.state.sitting.table if scene.state.sitting else scene.state.memory.table
    planned = (scene.state.plan.names if scene.state.plan else None) or ()
    known = (*table.names, *table.race_teams, *scene.state.memory.table.names, *planned)
    return tuple(dict.fromkeys(filter(None, known)))


def listen(scene: Scene) -> Listen:
    state, now, players = scene.state, moment(scene), names(scene)
    bare = _window(scene) > 0 and state.window_closed_at is None
    usual = Listen(
        _waits_for(scene),
        now,
        wake_word_needed=not bare,
        free_speech=bare and row(scene).free_speech,
        hints=players,
        known_cards=scene.known_cards,
        names=players,
        own_cards=state.deck.cards if state.settings.deck else (),
        language=scene.language,
    )
    return scene.able(Listening).listen(scene, usual) if scene.playing and not state.asleep else usual


def _waits_for(scene: Scene) -> str:
    if scene.able(Refereeing).awaits_words(scene):
        return "answer"
    return scene.state.ask.kind.waits_for if scene.state.ask else row(scene).waits_for or moment(scene)


def next_timer(state: State, games: Games) -> tuple[float, str] | None:
    """Timers follow from the state, so none can be left behind by an undo or a restart."""
    scene = Scene(state, state.quiet_since or 0.0, games)
    timers = [scene.able(Clock).next_timer(scene)]
    if not (state.quiet_since is None or state.asleep or scene.able(Clock).busy(scene)):
        if state.window_closed_at is None and 0 < _window(scene) < math.inf:
            timers.append((state.quiet_since + _window(scene), "window"))
        if row(scene).reminder and not (state.ask or state.flow.on_break or state.reminded):
            timers.append((state.quiet_since + row(scene).remind_after, "reminder"))
    return min(filter(None, timers), default=None)
