"""A question whose answer changes the result is saved with the game, and comes back after a break or a restart."""

from contextlib import suppress
from dataclasses import replace

import msgspec

from host.dialogue.hosting import Scene
from host.dialogue.state import OpenQuestion
from host.storage.saved import Question


def name_of(scene: Scene, ask: OpenQuestion | None) -> str | None:
    kinds = scene.hosting.lasting_questions if ask and scene.game else {}
    return next((name for name, (kind, _) in kinds.items() if ask and kind is ask.kind), None)


def note(scene: Scene) -> None:
    """At the end of a step. While play is set aside, the question that was open stays."""
    ask = scene.state.ask
    if ask and (name := name_of(scene, ask)):
        question = Question(name, ask.key, ask.prompt, msgspec.json.encode(ask.about).decode())
        scene.set(sitting=replace(scene.sitting, question=question))
    elif scene.game and scene.sitting.question and not (scene.flow.on_break or scene.state.asleep):
        scene.set(sitting=replace(scene.sitting, question=None))


def is_waiting(scene: Scene) -> bool:
    return bool(scene.game and scene.sitting.question)


def reopen(scene: Scene) -> bool:
    """Whether there was one."""
    if not (question := scene.sitting.question if scene.game else None):
        return False
    scene.set(sitting=replace(scene.sitting, question=None))
    with suppress(KeyError, msgspec.DecodeError):  # a question that this version cannot ask is passed over
        kind, subject = scene.hosting.lasting_questions[question.kind]
        about = msgspec.json.decode(question.about, type=subject)
        scene.set(ask=OpenQuestion(kind, question.prompt, about, key=question.key))
        return True
    return False
