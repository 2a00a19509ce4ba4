"""Watches all talk for the wake word."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from audio.files import Samples
from audio.recognisers import Recogniser, Spot
from audio.speech import Stretch
from audio.tape import Tape

# Seconds.
WINDOW, HOP = 2.2, 0.7
LEAD_IN = 0.2  # a word is spotted a little after it starts
OPENS_WITHIN = 0.6  # of the start of a stretch: room for a "hey"
SHORT_STRETCH = 4.0
# Fits, as in audio.recognisers.
CERTAIN, POSSIBLE_IN_TALK, POSSIBLE_AT_START = -2.0, -6.0, -12.0
CONFIRMED = -5.0
AS_GOOD = 1.5

DETERMINERS = ("my", "the", "your", "his", "her", "our", "their", "that", "this", "new", "old")


@dataclass(frozen=True)
class Call:
    """Somebody said a wake word."""

    word: str
    began: float
    ended: float
    opens: bool  # it came out of silence, not in the midst of talk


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
        began = max(tape.now - WINDOW, stretch.began - 2 * LEAD_IN, self._settled)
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
            if spot is None or start + spot.ended > tape.now - LEAD_IN:
                continue  # the next window will have all of it
            opens = start + spot.began < stretch.began + OPENS_WITHIN
            if spot.fit < (POSSIBLE_AT_START if opens else POSSIBLE_IN_TALK):
                continue
            call = Call(word, start + spot.began - LEAD_IN / 2, start + spot.ended, opens)
            self._settled = call.ended
            if recogniser is self._scanner and _is_mentioned(recogniser, samples, word, spot):
                continue
            if spot.fit >= CERTAIN or self._confirms(tape, call):
                return call
        return None

    def _confirms(self, tape: Tape, call: Call) -> bool:
        spot = self._judge.spot(tape.mono(call.began - LEAD_IN, call.ended + 2 * LEAD_IN), call.word)
        return spot is not None and spot.fit >= CONFIRMED


def _is_mentioned(recogniser: Recogniser, samples: Samples, word: str, spot: Spot) -> bool:
    """Whether it was talked about, as in "my computer", and not called."""
    longer = (recogniser.spot(samples, f"{determiner} {word}") for determiner in DETERMINERS)
    return any(other and other.fit > spot.fit - AS_GOOD and spot.began - other.began < 0.4 for other in longer)
