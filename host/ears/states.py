"""The states of listening, and every way from one to another.

In TALK the ears wait for the wake word, a fitting reply or the players' own count. Words said at once are awaited in
ANSWER after the host's count, and in COUNTED after the players'. Where the referee is unsure of them, REACTION waits a
moment for the table's cry. The dialogue can move on at any time, which ends whatever was being waited for.
"""

from enum import Enum, auto


class State(Enum):
    TALK = auto()
    ANSWER = auto()
    COUNTED = auto()
    REACTION = auto()


class Happening(Enum):
    WINDOW_OPENED = auto()
    WINDOW_CLOSED = auto()
    COUNT_HEARD = auto()
    COUNT_DROPPED = auto()  # it was of something else, or the wake word came
    UNSURE = auto()
    RULED = auto()
    MOVED_ON = auto()


TRANSITIONS: dict[State, dict[Happening, State]] = {
    State.TALK: {Happening.WINDOW_OPENED: State.ANSWER, Happening.COUNT_HEARD: State.COUNTED},
    State.ANSWER: {Happening.UNSURE: State.REACTION, Happening.RULED: State.TALK, Happening.WINDOW_CLOSED: State.TALK},
    State.COUNTED: {
        Happening.UNSURE: State.REACTION,
        Happening.RULED: State.TALK,
        Happening.COUNT_DROPPED: State.TALK,
        Happening.WINDOW_OPENED: State.ANSWER,
        Happening.MOVED_ON: State.TALK,
    },
    State.REACTION: {Happening.RULED: State.TALK, Happening.MOVED_ON: State.TALK},
}


def after(state: State, happening: Happening) -> State:
    """What a state has no row for does not concern it."""
    return TRANSITIONS[state].get(happening, state)
