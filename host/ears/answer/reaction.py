"""Where the referee is unsure, the table's own "Yes!" or "No!" is waited for, and settles it."""

import math
import re
from dataclasses import dataclass, replace

from audio.detection.bursts import find_bursts
from audio.detection.speech import Stretch
from audio.detection.tape import Tape
from audio.samples import RATE
from grammars.intents import Intent
from grammars.language import load
from grammars.words.sounds import all_pronunciations
from host.ears.candidates import SURE_OF, plain
from host.ears.interpret import Interpreter
from host.ears.timing import CRY, LATE_CRY, LONGEST_REPLY, MARGIN, SHORT_COMMAND
from host.messages import Answered, Listen, Ruling, Verdict

_VERDICTS: tuple[Verdict, ...] = ("match", "miss")


class _ForCries(Listen):
    """Listens for the question's own replies, and takes each cry as the first of its kind."""

    def phrases(self, *, woke: bool) -> tuple[str, ...]:
        cries = load("addressing")["cries"]
        # A guessed pronunciation, as of "awww", fits a laugh as well.
        known = [
            cry
            for cry in cries["match"] + cries["miss"] + cries["either"]
            if set(cry.split()) <= all_pronunciations().keys()
        ]
        return tuple(dict.fromkeys([*super().phrases(woke=woke), *known]))

    def is_set_phrase(self, text: str) -> bool:
        cries = load("addressing")["cries"]
        return any(re.fullmatch(saying, text) for saying in cries["match_sayings"] + cries["miss_sayings"])

    def understand(self, text: str, *, woke: bool, guess: bool = True) -> tuple[Intent, ...]:
        cries = load("addressing")["cries"]
        if plain(text) in cries["either"]:
            return (Intent("okay"),)
        kinds = ((verdict, "|".join(cries[verdict] + cries[f"{verdict}_sayings"])) for verdict in _VERDICTS)
        reply = next((cries[verdict][0] for verdict, pattern in kinds if re.fullmatch(pattern, plain(text))), text)
        return super().understand(reply, woke=woke, guess=guess)


class Patience:
    """Some tables cheer and groan at every turn. The others should not have to sit through a wait for it."""

    QUIET_TURNS = 3

    def __init__(self) -> None:
        self._unsettled = 0  # waits in a row that brought no cry
        self._words_ended = -math.inf

    def wait_after(self, words_ended: float) -> float:
        """In seconds."""
        self._unsettled, self._words_ended = self._unsettled + 1, words_ended
        return LATE_CRY if self._unsettled <= self.QUIET_TURNS else CRY

    def note_reply(self, began: float) -> None:
        """A reply that comes so soon was a cry, even if the host had begun to ask."""
        if began < self._words_ended + LATE_CRY:
            self._unsettled = 0


@dataclass
class Reaction:
    answered: Answered
    listen: Listen
    words_ended: float
    wait: float  # for a cry to begin
    _heard_until: float = 0.0

    @staticmethod
    def could_settle(ruling: Ruling) -> bool:
        """A likely foul must still be asked about: the table may cheer it."""
        return ruling.verdict == "unsure" and ruling.ended > 0 and ruling.foul is None

    def step(
        self, interpreter: Interpreter, tape: Tape, current: Stretch | None, spoke_until: float
    ) -> Answered | None:
        """The answer, once the table has reacted or has had its time."""
        is_over = tape.now >= self.words_ended + (LONGEST_REPLY if current else self.wait)
        if spoke_until > max(self._heard_until, self.words_ended + MARGIN) and (is_over or not current):
            self._heard_until = tape.now
            if verdict := self._cried(interpreter, tape):
                ruling = Ruling(verdict, by_reaction=True, odds=self.answered.ruling.odds)
                return replace(self.answered, ruling=ruling)
        return self.answered if is_over else None

    def _cried(self, interpreter: Interpreter, tape: Tape) -> Verdict | None:
        """Cries that disagree settle nothing."""
        cries = load("addressing")["cries"]
        asking = _ForCries("yes_no", cries["moment"], free_speech=True, language=self.listen.language)
        sound, found = tape.mono(self.words_ended, tape.now), set()
        for burst in find_bursts(sound[:, None])[:2]:
            if burst.end - burst.start < SHORT_COMMAND * RATE:
                margin = round(MARGIN / 2 * RATE)
                cry = sound[max(burst.start - margin, 0) : burst.end + margin]
                meaning = interpreter.read(cry, asking, woke=False, prompt=True)
                # Nobody was asked, and a laugh is much like a groan, so it takes more than a reply would.
                for verdict in _VERDICTS if meaning.chance >= SURE_OF["cry"] else ():
                    if meaning.intents == asking.understand(cries[verdict][0], woke=False):
                        found.add(verdict)
        return found.pop() if len(found) == 1 else None
