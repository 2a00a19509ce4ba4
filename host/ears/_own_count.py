"""Players who count "one, two, three" for themselves, on an even beat, and answer on the next."""

import math
from dataclasses import dataclass

from audio.files import RATE, Samples
from audio.recognisers import Recogniser, Spot
from audio.speech import Stretch
from audio.tape import Tape
from grammars.data import load
from host.ears._fitted import fitted
from host.ears._timing import BEATS, LONGEST_ANSWER, MARGIN, UNEVEN
from host.ears.vocabulary import sound_of

_COUNT: list[str] = load("addressing")["counting"][:3]


@dataclass(frozen=True)
class Counted:
    began: float
    answer_due: float


class CountWatcher:
    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser = recogniser
        self._settled = -math.inf  # nothing before this is looked at again
        self.counted: Counted | None = None

    def pass_over(self, t: float) -> None:
        self._settled, self.counted = t, None

    def scan(self, tape: Tape, start: float, window: Samples) -> None:
        """`window` has just been searched for the wake word, so a search for the count's end costs next to nothing."""
        end = None if self.counted else self._recogniser.spot(window, " ".join(_COUNT[1:]))
        if end and -end.fit < _allowed(" ".join(_COUNT[1:])) and self._settled < start + end.began:
            first = max(start + end.began - BEATS[1] - MARGIN, self._settled)
            self.counted = self._on_a_beat(tape.mono(first, min(start + end.ended + MARGIN, tape.now)), first)

    def answer(self, tape: Tape, current: Stretch | None, spoke_until: float) -> Stretch | None:
        """Where the words are, once they have ended. A count with no answer after it was of something else."""
        if self.counted is None:
            return None
        due = self.counted.answer_due
        has_ended = not current and spoke_until > due + MARGIN
        if not has_ended and tape.now < due + LONGEST_ANSWER:
            return None
        self.pass_over(tape.now)
        words = Stretch(due - MARGIN, min(spoke_until + MARGIN, tape.now))
        return words if spoke_until > due + MARGIN and not self._goes_on_counting(tape, words) else None

    def _on_a_beat(self, samples: Samples, start: float) -> Counted | None:
        spots: list[Spot] = []
        for word in _COUNT:
            spot = self._recogniser.spot(samples, word)
            if spot is None:
                return None
            spots.append(spot)
        one, two, three = (spot.ended - 0.04 * len(sound_of(word)) for spot, word in zip(spots, _COUNT, strict=True))
        beat = (three - one) / 2
        is_even = BEATS[0] < beat < BEATS[1] and abs(two - one - beat) < UNEVEN * beat
        if not is_even or -sum(spot.fit for spot in spots) > _allowed(" ".join(_COUNT)):
            return None
        return Counted(start + spots[0].began, start + max(three + beat, spots[2].ended + MARGIN))

    def _goes_on_counting(self, tape: Tape, words: Stretch) -> bool:
        samples = tape.mono(words.began, words.ended)[: round(LONGEST_ANSWER * RATE)]
        spots = (self._recogniser.spot(samples, word) for word in load("addressing")["counted_things"])
        return any(spot and -spot.fit <= fitted().wake_certain and spot.began < 2 * MARGIN for spot in spots)


def _allowed(text: str) -> float:
    """How far its fit may fall short: for each sound, as far as the wake word's."""
    return fitted().wake_possible * len(sound_of(text)) / len(sound_of(load("addressing")["wake_word"]))
