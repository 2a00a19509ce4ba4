"""A typed line as an input to the dialogue, whether it comes from a keyboard or through the socket."""

import re

from grammars.language import load
from host.dialogue.state import State
from host.messages import Answered, Heard, Listen, RefereeQuestion
from host.referee.typed import rule_on_words
from host.storage.settings import DEFAULT_WAKE_WORD


def as_input(text: str, state: State, now: float) -> Heard | Answered:
    listen = state.listen or Listen("command", "idle")
    bare = _without_wake_word(text, listen, state.settings.wake_word)
    if "/" not in text:
        return Heard(bare, now)
    words = bare if "," in text.split("/")[0] else text
    return Answered(rule_on_words(words.split("/"), listen.question or RefereeQuestion()))


def _without_wake_word(text: str, listen: Listen, wake_word: str) -> str:
    """In "computer and office", it is a card."""
    words = "|".join(map(re.escape, (wake_word, DEFAULT_WAKE_WORD)))
    if listen.waits_for in ("answer", "word") and re.fullmatch(rf"(?i)({words})\W*", text):
        return text
    greetings, joiner = "|".join(load("addressing")["typed_greetings"]), load("addressing")["joiner"]
    return re.sub(rf"(?i)^(({greetings})\W+)?({words})\b(?!\s+{joiner}\b)\W*", "", text)
