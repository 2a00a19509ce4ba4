"""Watches all talk for the wake word."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from rapidfuzz import fuzz, process

from audio.detection.speech import Stretch
from audio.detection.tape import Tape
from audio.recognition.recognisers import Expected, Recogniser
from audio.samples import Samples
from grammars.language import load
from host.ears.fitted import Clues, fitted, score
from host.ears.timing import GREETING, LONGEST_REPLY, MARGIN, ONSET, SCAN_EVERY, SCAN_RUNNING_TALK
from host.ears.vocabulary import sound_of

WINDOW = 2.0  # seconds: the longest wake word, the time between two scans, and a margin
_LEAST_WRITTEN = -3.0  # the log-probability of the wake word, by the judge; a clear call has nearly 0
_CLOSE = 2.0  # in log-probability, to the likeliest text
_LONG_WINDOW = 2.39  # the most that the encoder was taught to hear two voices in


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
        self.scanned = -math.inf
        self._settled = -math.inf  # nothing before this is looked at again
        self._doubted: WakeCall | None = None
        self.on_scan: Callable[[Tape, float, Samples], None] | None = None  # is shown each window in which no call is

    def step(
        self, tape: Tape, words: Sequence[str], current: Stretch | None, finished: Stretch | None
    ) -> WakeCall | None:
        stretch = finished or current
        if stretch is None:
            return None
        # A call in running talk is not answered before the command after it has ended, so there is no hurry.
        unhurried = tape.now - stretch.began > _LONG_WINDOW and not self.on_scan
        every, window = (SCAN_RUNNING_TALK, _LONG_WINDOW) if unhurried else (SCAN_EVERY, WINDOW)
        if not (finished or tape.now - max(self.scanned, stretch.began) >= every):
            return None
        self.scanned = tape.now
        began = max(tape.now - window, self._settled)  # cut closer to the speech, it loses calls and mistimes others
        if call := self._search(self._scanner, tape, began, words, stretch):
            return call
        if self.on_scan:
            self.on_scan(tape, began, tape.mono(began, tape.now))
        if finished and self._settled < finished.began and finished.ended - finished.began < LONGEST_REPLY:
            calls = (self._search(other, tape, finished.began - MARGIN, words, stretch) for other in self._others)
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
            if spot and start + spot.ended <= tape.now - MARGIN:  # or else the next window will have all of it
                call = WakeCall(word, start + spot.began - ONSET, start + spot.ended, opens=False, doubt=-spot.fit)
                if checked := self._check(tape, call, stretch):
                    return checked
        return None

    def _check(self, tape: Tape, call: WakeCall, stretch: Stretch) -> WakeCall | None:
        """A place where the word seems to be, as a call, a doubtful one or none."""
        near_start = call.began < stretch.began + GREETING
        # A word shorter than the one that the thresholds were fitted on turns up in more talk.
        a_sound = fitted().in_talk["sounds"] / fitted().in_talk["sounded"]
        shortness = a_sound * max(len(sound_of(load("addressing")["wake_word"])) - len(sound_of(call.word)), 0)
        in_talk = replace(call, doubt=call.doubt + shortness)
        weighed = call if near_start else in_talk
        if weighed.doubt > fitted().wake_possible:
            return None
        if self._doubted and call.began < self._doubted.ended and call.doubt > self._doubted.doubt - a_sound:
            return None  # the same place as before, and heard no better
        if near_start and self._is_imagined(tape, call):
            return None
        if in_talk.doubt > fitted().wake_certain:
            self._doubted = call
            if score(self.clues(tape, weighed, near_start=near_start), fitted().wake) < 0:
                return None if near_start else in_talk  # only other talk excuses a word so unclear
        self._settled = call.ended
        before = self._word_before(tape, call, stretch)
        if before in load("addressing")["determiners"]:
            return None
        opens = near_start if before is None else before in ("", *load("addressing")["greetings"])
        return replace(call, opens=opens, doubt=0.0)

    def clues(self, tape: Tape, call: WakeCall, *, near_start: bool) -> Clues:
        second = self._judge.spot(tape.mono(call.began - ONSET, call.ended + GREETING), call.word)
        return {"called": 1, "doubt": call.doubt, "judge": second.fit if second else -99, "near_start": near_start}

    def _is_imagined(self, tape: Tape, call: WakeCall) -> bool:
        """So much of training opens with the usual wake word that the phonemes can find it at the start of a noise."""
        is_usual = call.word == load("addressing")["wake_word"]
        return is_usual and self.clues(tape, call, near_start=True)["judge"] < _LEAST_WRITTEN

    def _word_before(self, tape: Tape, call: WakeCall, stretch: Stretch) -> str | None:
        if call.began < stretch.began:
            return ""  # no room for one
        clip = tape.mono(max(stretch.began - MARGIN, call.began - WINDOW / 2), call.ended + GREETING)
        heard = self._judge.listen(clip, Expected(()))
        # "The" is short and soft, and often only in the second guess.
        best, *others = heard.guesses
        close = [text for text, fit in zip(others, heard.fit(others), strict=True) if fit > -_CLOSE]
        befores = [_word_before(call.word, text) for text in (best, *close)]
        return next((word for word in befores if word in load("addressing")["determiners"]), befores[0])


def _word_before(word: str, text: str) -> str | None:
    """Empty where `word` follows a pause or begins the text, and None where the text lacks it."""
    tokens = re.findall(r"[\w']+|[,.]", text.lower())
    found = process.extractOne(word.split()[0], tokens, scorer=fuzz.ratio, score_cutoff=70)
    return found and ["", *tokens][found[2]].strip(",.")
