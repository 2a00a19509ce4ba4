"""When to mention that the microphone gives nothing at all."""

import math

from host.dialogue.state import State

SILENCE = 60.0  # seconds
NOT_AGAIN = 600.0  # some speakerphones give exact silence in any quiet room


class MuteWatch:
    def __init__(self) -> None:
        self._waiting_since = math.inf
        self._mentioned = -math.inf

    def is_due(self, state: State, silent_for: float, now: float) -> bool:
        """True once for each silence, when a game has waited through a minute of it."""
        waits = state.sitting and not (state.sitting.game.over or state.asleep or state.flow.on_break)
        self._waiting_since = min(self._waiting_since, now) if waits else math.inf
        if min(silent_for, now - self._waiting_since) < SILENCE or now - silent_for < self._mentioned + NOT_AGAIN:
            return False
        if state.listen and state.listen.waits_for == "answer":  # not in the midst of a count
            return False
        self._mentioned = now
        return True
