"""Lessons: a game explained in small steps while the table sets it up."""

from grammars.intents import Intent
from host.dialogue.abilities import Lessons, Refereeing
from host.dialogue.hosting import Scene


def practising(scene: Scene) -> bool:
    return scene.flow.lesson is not None and scene.able(Lessons).lesson(scene)[scene.flow.lesson] == "practice"


def mention(scene: Scene) -> None:
    """Once for each game, to a table that has not had its lesson."""
    has_lesson = scene.able(Lessons).lesson(scene) and not scene.able(Lessons).is_taught_by_playing(scene)
    if has_lesson and _mark(scene) not in scene.state.memory.explained:
        scene.remember(explained=(*scene.state.memory.explained, _mark(scene)))
        if scene.state.settings.explanations != "brief":
            scene.say("lesson.mention")


def _mark(scene: Scene) -> str:
    return f"lesson.{scene.hosting.name}"


def begin(scene: Scene) -> None:
    scene.remember(explained=tuple(dict.fromkeys((*scene.state.memory.explained, _mark(scene)))))
    _teach(scene, 0)


def go_on(scene: Scene, _: Intent | None = None) -> None:
    _teach(scene, (scene.flow.lesson or 0) + 1)


def leave(scene: Scene, _: Intent | None = None) -> None:
    scene.set_flow(lesson=None)
    scene.able(Refereeing).stop_awaiting_words(scene)
    if scene.fresh:
        scene.hosting.opening(scene)
    scene.cue = True


def interrupt(scene: Scene) -> None:
    """The table has gone on with the game."""
    scene.set_flow(lesson=None)
    scene.able(Refereeing).stop_awaiting_words(scene)
    scene.able(Lessons).lesson_cut_short(scene)


def _teach(scene: Scene, index: int) -> None:
    steps = scene.able(Lessons).lesson(scene)
    if index >= len(steps):
        scene.say("lesson.done")
        leave(scene)
        return
    scene.set_flow(lesson=index)
    scene.cue = False
    scene.say(f"lesson.{scene.hosting.name}.{steps[index]}", **scene.able(Lessons).lesson_fields(scene))
    if steps[index] != "practice":
        scene.say("lesson.go_on" if index else "lesson.how")
