"""Watches all talk for the wake word."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rapidfuzz import fuzz, process

from audio.recognisers import Expected, Recogniser
from audio.speech import Stretch
from audio.tape import Tape
from grammars.data import load
from host.ears.vocabulary import sound_of

# Seconds.
WINDOW, HOP = 2.2, 0.5
ONSET = 0.08  # a word is spotted a little after it starts
LEAD_IN = 0.2
ROOM_FOR_A_GREETING, WORDS_BEFORE = 0.4, 1.1
SHORT_STRETCH = 4.0
# Doubt: how far a fit, as in audio.recognisers, falls short of 0.
CERTAIN, POSSIBLE_IN_TALK, POSSIBLE = 3.0, 10.0, 16.0
BETTER = 2.0
SOUND_IN_TALK, ENOUGH_SOUNDS = 2.0, 8  # what each phoneme that is found counts for
CONFIRMED = 8.0  # the judge's, plus half of the finder's


@dataclass(frozen=True)
class WakeCall:
    """Somebody said a wake word."""

    word: str
    began: float
    ended: float
    opens: bool  # it begins a sentence, and is not in the midst of talk
    doubt: float = 0.0  # how far it fell short; with any, only a plain command after it shows that it was a call


class WakeWatcher:
    """The first recogniser scans sliding windows, the others get each short stretch once, and `judge` has the say."""

    def __init__(self, scanner: Recogniser, others: Sequence[Recogniser], judge: Recogniser) -> None:
        self._scanner, self._others, self._judge = scanner, others, judge
        self._scanned = -math.inf
        self._settled = -math.inf  # nothing before this is looked at again
        self._doubted: WakeCall | None = None

    def step(
        self, tape: Tape, words: Sequence[str], current: Stretch | None, finished: Stretch | None
    ) -> WakeCall | None:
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
    ) -> WakeCall | None:
        samples = tape.mono(start, tape.now)
        for word in words:
            spot = recogniser.spot(samples, word)
            if spot and start + spot.ended <= tape.now - LEAD_IN:  # or else the next window will have all of it
                call = WakeCall(word, start + spot.began - ONSET, start + spot.ended, opens=False, doubt=-spot.fit)
                if checked := self._check(tape, call, stretch):
                    return checked
        return None

    def _check(self, tape: Tape, call: WakeCall, stretch: Stretch) -> WakeCall | None:
        """A place where the word seems to be, as a call, a doubtful one or none."""
        near_start = call.began < stretch.began + ROOM_FOR_A_GREETING
        shortness = SOUND_IN_TALK * max(ENOUGH_SOUNDS - len(sound_of(call.word)), 0)
        in_talk = replace(call, doubt=call.doubt + shortness)  # a shorter word turns up in more talk
        doubt = call.doubt if near_start else in_talk.doubt
        if doubt > (POSSIBLE if near_start else POSSIBLE_IN_TALK):
            return None
        if self._doubted and call.began < self._doubted.ended and call.doubt > self._doubted.doubt - BETTER:
            return None  # the same place as before, and heard no better
        if in_talk.doubt > CERTAIN:
            self._doubted = call
            second = self._judge.spot(tape.mono(call.began - ONSET, call.ended + 2 * LEAD_IN), call.word)
            if second is None or doubt / 2 - second.fit > CONFIRMED:
                return None if near_start else in_talk  # only other talk excuses a word so unclear
        self._settled = call.ended
        before = self._word_before(tape, call, stretch)
        if before in load("addressing")["determiners"]:
            return None
        opens = near_start if before is None else before in ("", *load("addressing")["greetings"])
        return replace(call, opens=opens, doubt=0.0)

    def _word_before(self, tape: Tape, call: WakeCall, stretch: Stretch) -> str | None:
        if call.began < stretch.began:
            return ""  # no room for one
        clip = tape.mono(max(stretch.began - LEAD_IN, call.began - WORDS_BEFORE), call.ended + 2 * LEAD_IN)
        return _word_before(call.word, self._judge.listen(clip, Expected(())).guesses[0])


def _word_before(word: str, text: str) -> str | None:
    """Empty where `word` follows a pause or begins the text, and None where the text lacks it."""
    tokens = re.findall(r"[\w']+|[,.]", text.lower())
    found = process.extractOne(word.split()[0], tokens, scorer=fuzz.ratio, score_cutoff=70)
    return found and ["", *tokens][found[2]].strip(",.")
