"""Answers to "why?" and "what did you hear?". They change nothing."""

from collections.abc import Sequence

from grammars.intents import Intent
from grammars.speaking.lines import entry
from host.dialogue.abilities import Explaining
from host.dialogue.hosting import Scene
from host.messages import Heard

LONGEST_ECHO = 20  # words


def note_heard(scene: Scene, said: Heard, intents: Sequence[Intent]) -> None:
    """Table talk is never kept, so it can never be repeated."""
    names = {intent.name for intent in intents}
    if (said.woke or (intents and said.sure)) and names.isdisjoint(("why", "what_heard")):
        text = " ".join(said.text.split()[:LONGEST_ECHO]).rstrip(".!?")
        scene.set(last_heard=text, misheard=not said.sure or names <= {"perhaps"})


def why(scene: Scene, _: Intent) -> None:
    if ask := scene.state.ask:
        table, _dot, name = ask.key.rpartition(".")
        has_reason = table and f"{name}_why" in entry(table, scene.language)
        scene.say(f"{ask.key}_why" if has_reason else "explaining.needed")
    elif not (scene.game and scene.able(Explaining).explain(scene)):
        scene.say("explaining.no_ruling")


def what_heard(scene: Scene, _: Intent) -> None:
    state = scene.state
    if state.misheard or not (scene.game and scene.able(Explaining).say_heard(scene)):
        scene.say("explaining.heard" if state.last_heard else "explaining.heard_nothing", words=state.last_heard)
