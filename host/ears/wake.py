"""Watches all talk for the wake word."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from rapidfuzz import fuzz, process

from audio.detection.speech import Stretch
from audio.detection.tape import Tape
from audio.recognition.recognisers import Expected, Recogniser, Spot
from audio.samples import Samples
from grammars.language import load
from host.ears.fitted import Clues, Fitted, fitted, score, softened
from host.ears.loudness import buried
from host.ears.timing import GREETING, LONGEST_REPLY, MARGIN, ONSET, SCAN_EVERY, SCAN_RUNNING_TALK
from host.ears.vocabulary import sound_of

WINDOW = 2.0  # seconds: the longest wake word, the time between two scans, and a margin
_POSSIBLE = 16.0  # a shortfall that is still worth a second hearing; talk comes so near about once a minute
_A_SOUND = 2.0  # how much nearer talk comes to a word for each sound fewer
_SURE = 1.0  # log-odds; a false call stops the host in mid-sentence
_USUAL: str = load("addressing")["wake_word"]
_CLOSE = 2.0  # in log-probability, to the likeliest text
_LONG_WINDOW = 2.39  # the most that the encoder was taught to hear two voices in


@dataclass(frozen=True)
class WakeCall:
    """Somebody said a wake word."""

    word: str
    began: float
    ended: float
    opens: bool  # it begins a sentence, and is not in the midst of talk
    doubt: float = 0.0  # log-odds short of sure; with any, only a plain command after it shows that it was a call


@dataclass(frozen=True)
class Suspect:
    """A place where a wake word seems to be."""

    call: WakeCall
    near_start: bool  # of its stretch of speech
    clues: Clues

    @property
    def is_usual(self) -> bool:
        """Training has heard the usual word so often that it is found more readily, in noise too."""
        return self.call.word == _USUAL

    def doubt(self, weights: Fitted) -> float:
        return max(_SURE - score(self.clues, weights.wake if self.is_usual else weights.chosen_wake), 0.0)


class WakeWatcher:
    """The first recogniser scans sliding windows, the others get each short stretch once, and `judge` checks them."""

    def __init__(self, scanner: Recogniser, others: Sequence[Recogniser], judge: Recogniser) -> None:
        self._scanner, self._others, self._judge = scanner, others, judge
        self.scanned = -math.inf
        self._settled = -math.inf  # nothing before this is looked at again
        self._weighed: dict[str, Spot] = {}  # each word's last place, which is weighed again only if it is heard better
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
                found = Spot(start + spot.began - ONSET, start + spot.ended, spot.fit)
                suspect = self._suspect(recogniser, tape, word, found, stretch)
                if suspect and (call := self.decide(tape, suspect, stretch)):
                    return call
        return None

    def _suspect(self, finder: Recogniser, tape: Tape, word: str, spot: Spot, stretch: Stretch) -> Suspect | None:
        """The place is heard again by itself, since a window that begins in a noise can seem to open with the word."""
        near_start = spot.began < stretch.began + GREETING
        lacking = max(len(sound_of(_USUAL)) - len(sound_of(word)), 0)
        shortfall = -spot.fit + _A_SOUND * lacking * (not near_start)
        earlier = self._weighed.get(word)
        if shortfall > _POSSIBLE or (earlier and spot.began < earlier.ended and spot.fit < earlier.fit + _A_SOUND):
            return None
        self._weighed[word] = spot
        samples = tape.mono(spot.began - ONSET, spot.ended + GREETING)
        again, judged = (one.spot(samples, word) for one in (finder, self._judge))
        clues = {
            **{"called": 1, "shortfall": shortfall},
            "again": softened(again.fit if again else -_POSSIBLE),
            "judge": softened(judged.fit if judged else -_POSSIBLE),
            "buried": buried(tape.mono(spot.began - MARGIN, spot.ended + GREETING)),
        }
        return Suspect(WakeCall(word, spot.began, spot.ended, opens=False), near_start, clues)

    def decide(self, tape: Tape, suspect: Suspect, stretch: Stretch) -> WakeCall | None:
        """A call, a doubtful one or none."""
        call = suspect.call
        if doubt := suspect.doubt(fitted()):
            return None if suspect.near_start else replace(call, doubt=doubt)  # only other talk excuses it
        self._settled, self._weighed = call.ended, {}
        before = self._word_before(tape, call, stretch)
        if before in load("addressing")["determiners"]:
            return None
        opens = suspect.near_start if before is None else before in ("", *load("addressing")["greetings"])
        return replace(call, opens=opens)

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
