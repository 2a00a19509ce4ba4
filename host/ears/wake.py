"""Watches all talk for the wake word."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from audio.files import Samples
from audio.recognisers import Expected, Recogniser, Spot
from audio.speech import Stretch
from audio.tape import Tape
from grammars.data import load
from host.ears.meaning import QUICK_WEIGHT

# Seconds.
WINDOW, HOP = 2.2, 0.7
LEAD_IN = 0.2  # a word is spotted a little after it starts
ROOM_FOR_A_WORD, ROOM_FOR_A_GREETING, WORDS_BEFORE = 0.08, 0.5, 1.2
SHORT_STRETCH = 4.0
# Fits, as in audio.recognisers.
CERTAIN, POSSIBLE = -3.0, -16.0
CONFIRMED = -9.0  # both recognisers' together


@dataclass(frozen=True)
class Call:
    """Somebody said a wake word."""

    word: str
    began: float
    ended: float
    opens: bool  # it begins a sentence, and is not in the midst of talk


class WakeWatcher:
    """The first recogniser scans sliding windows, the others get each short stretch once, and `judge` has the say."""

    def __init__(self, scanner: Recogniser, others: Sequence[Recogniser], judge: Recogniser) -> None:
        self._scanner, self._others, self._judge = scanner, others, judge
        self._scanned = -math.inf
        self._settled = -math.inf  # nothing before this is looked at again

    def step(self, tape: Tape, words: Sequence[str], current: Stretch | None, finished: Stretch | None) -> Call | None:
        stretch = finished or current
        if stretch is None or not (finished or tape.now - max(self._scanned, stretch.began) >= HOP):
            return None
        self._scanned = tape.now
        began = max(tape.now - WINDOW, self._settled)
        if call := self._search(self._scanner, tape, began, words, stretch):
            return call
        if finished and self._settled < finished.began and finished.ended - finished.began < SHORT_STRETCH:
            calls = (self._search(other, tape, finished.began - LEAD_IN, words, stretch) for other in self._others)
            return next(filter(None, calls), None)
        return None

    def pass_over(self, t: float) -> None:
        """What was said up to `t` was no call, whatever its words."""
        self._settled = t

    def _search(
        self, recogniser: Recogniser, tape: Tape, start: float, words: Sequence[str], stretch: Stretch
    ) -> Call | None:
        samples = tape.mono(start, tape.now)
        for word in words:
            spot = recogniser.spot(samples, word)
            if spot is None or spot.fit < POSSIBLE or start + spot.ended > tape.now - LEAD_IN:
                continue  # if it is at the very end, the next window will have all of it
            began, ended = start + spot.began, start + spot.ended
            self._settled = ended
            if spot.fit < CERTAIN and not self._confirms(tape.mono(began - LEAD_IN, ended + 2 * LEAD_IN), word, spot):
                continue
            before: str | None = ""
            if began > stretch.began + ROOM_FOR_A_WORD:
                clip = tape.mono(max(stretch.began - LEAD_IN, began - WORDS_BEFORE), ended + 2 * LEAD_IN)
                before = _word_before(word, self._judge.listen(clip, Expected(())).guesses[0])
            if before is None and began < stretch.began + ROOM_FOR_A_GREETING:
                before = ""
            if before not in load("addressing")["determiners"]:
                return Call(word, began - LEAD_IN / 2, ended, before in ("", *load("addressing")["greetings"]))
        return None

    def _confirms(self, samples: Samples, word: str, spot: Spot) -> bool:
        second = self._judge.spot(samples, word)
        return second is not None and second.fit + QUICK_WEIGHT * spot.fit >= CONFIRMED


def _word_before(word: str, text: str) -> str | None:
    """Empty where `word` follows a pause or begins the text, and None where the text lacks it."""
    tokens = re.findall(r"[\w']+|[,.]", text.lower())
    found = process.extractOne(word.split()[0], tokens, scorer=fuzz.ratio, score_cutoff=70)
    return found and ["", *tokens][found[2]].strip(",.")
