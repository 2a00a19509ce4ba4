"""Players who count "one, two, three" for themselves, and answer on the next beat."""

import math
from dataclasses import dataclass

from audio.detection.bursts import next_onset
from audio.detection.speech import Stretch
from audio.detection.tape import Tape
from audio.recognition.decoder import Decoder
from audio.recognition.encoder import SCENES, Encoder
from audio.recognition.recognisers import Recogniser, Spot
from audio.samples import RATE, Samples, frames
from grammars.language import load
from host.ears.timing import BEATS, LONGEST_ANSWER, MARGIN, ONSET
from host.ears.vocabulary import sound_of

_COUNT: list[str] = load("addressing")["counting"][:3]
_EAGER = 0.6  # of a beat after "three", the answer may begin: the later voice may have set the time
_A_SOUND = 2.9  # how far the fit may fall short for each; several voices fit worse than one
_LEAST_WRITTEN = -3.0  # log-probability; the worst of 120 held-out counts had -1.4, and kitchen noise has reached -4.4
_LIKELIER_THAN_NOT = math.log(0.5)


@dataclass(frozen=True)
class Counted:
    began: float
    three_began: float
    answer_due: float  # at the earliest


@dataclass(frozen=True)
class NextBeat:
    """What followed "three"."""

    words: Stretch | None  # None for silence
    may_be_four: bool = False


class CountWatcher:
    def __init__(self, recogniser: Recogniser, judge: Decoder) -> None:
        self._recogniser, self._judge, self._encoder = recogniser, judge, Encoder()
        self._settled = -math.inf  # nothing before this is looked at again
        self.counted: Counted | None = None

    def pass_over(self, t: float) -> None:
        self._settled, self.counted = t, None

    def scan(self, tape: Tape, start: float, window: Samples) -> None:
        """`window` has just been searched for the wake word, so a search for the count's end costs next to nothing."""
        if self.counted:
            return
        two, three = (self._recogniser.spot(window, word) for word in _COUNT[1:])
        if two and three and -two.fit - three.fit < _allowed(" ".join(_COUNT[1:])):
            self.counted = self._leading_up_to(tape, _from(start, three))

    def answer(self, tape: Tape, current: Stretch | None, spoke_until: float) -> NextBeat | None:
        """None until the words have ended, and also where somebody was only counting things."""
        if self.counted is None:
            return None
        due = self.counted.answer_due
        is_late, has_spoken = tape.now >= due + LONGEST_ANSWER, spoke_until > due + MARGIN
        if not is_late and (current or not has_spoken):
            return None
        began = _next_word_begins(tape, self.counted, spoke_until)
        if not is_late and began is None:  # so far it was only a drawn-out "three"
            return None
        self.pass_over(tape.now)
        if not has_spoken:
            return NextBeat(None)
        words = Stretch(began or due, min(spoke_until + MARGIN, tape.now))
        samples = tape.mono(words.began, words.ended)
        may_be_four = self._judge.opening(samples, load("addressing")["counted_things"]) > _LIKELIER_THAN_NOT
        # One person counts things. From two at once, "four" is likelier to be an answer, such as "floor".
        if may_be_four and SCENES[int(self._encoder.listen(samples).scene.argmax())] == "one":
            return None
        return NextBeat(words, may_be_four)

    def _leading_up_to(self, tape: Tape, three: Spot) -> Counted | None:
        """Each word is heard by itself, in the beat before the next: two people seldom say it quite together."""
        spots = [three]
        for word in reversed(_COUNT[:-1]):
            start, end = max(spots[0].began - BEATS[1] - MARGIN, self._settled), spots[0].began - ONSET
            spot = self._recogniser.spot(tape.mono(start, end), word) if end - start > BEATS[0] else None
            if spot is None or -spot.fit - sum(one.fit for one in spots) > _allowed(" ".join(_COUNT)):
                return None
            spots.insert(0, _from(start, spot))
        beat = (three.began - spots[0].began) / 2
        if not BEATS[0] < beat < BEATS[1] or not self._is_all_that_was_said(tape, spots):
            return None
        return Counted(spots[0].began, three.began, max(three.began + _EAGER * beat, three.ended))

    def _is_all_that_was_said(self, tape: Tape, spots: list[Spot]) -> bool:
        """Talk often has the three words' sounds in order, but with others between them."""
        samples = tape.mono(spots[0].began - MARGIN, spots[-1].ended + MARGIN)
        return self._judge.opening(samples, [gap.join(_COUNT) for gap in (", ", " ")]) > _LEAST_WRITTEN


def _next_word_begins(tape: Tape, counted: Counted, spoke_until: float) -> float | None:
    """The beat alone does not tell: in a room, two people's "three" often rings on into the next."""
    sound = tape.between(counted.three_began, spoke_until)
    onset = next_onset(sound, frames(counted.answer_due - counted.three_began))
    return None if onset is None else counted.three_began + onset / RATE


def _from(start: float, spot: Spot) -> Spot:
    return Spot(start + spot.began, start + spot.ended, spot.fit)


def _allowed(text: str) -> float:
    return _A_SOUND * len(sound_of(text))
