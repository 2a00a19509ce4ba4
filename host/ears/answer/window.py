"""The answer window: from "three" until the words have ended, on every channel, for the referee."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from audio.detection.speech import Stretch
from audio.detection.tape import Tape
from audio.samples import Samples
from host.ears.timing import (
    LONGEST_ANSWER,
    LONGEST_THREE,
    MARGIN,
    ON_THE_COUNT,
    SEAT_CLIP,
    SEAT_MEMORY,
    SILENCE,
    WAIT_AFTER_COUNTING,
)
from host.messages import Listen, RefereeQuestion, Ruling
from host.referee.spoken import Referee
from host.storage.settings import Settings


class Seats:
    """A short clip of each seat speaking alone, which tells the referee its direction. Kept in memory only."""

    def __init__(self) -> None:
        self._clips: dict[int, tuple[float, Samples]] = {}

    def remember(self, seat: int, tape: Tape, began: float) -> None:
        if tape.channels > 1:
            self._clips[seat] = (tape.now, tape.between(began, began + SEAT_CLIP))

    def clips(self, seats: Sequence[int], tape: Tape) -> list[Samples]:
        """One for each of these seats, or none. People move, so old clips do not count."""
        known = [self._clips[seat] for seat in seats if seat in self._clips]
        fresh = [clip for t, clip in known if tape.now - t < SEAT_MEMORY and clip.shape[1] == tape.channels]
        return fresh if len(fresh) == len(seats) else []


@dataclass
class AnswerWindow:
    listen: Listen
    settings: Settings
    opened: float
    count_ends: float = math.inf
    _stretches: list[Stretch] = field(default_factory=list)
    _dismissed: float = -math.inf  # the referee found no word up to here

    @property
    def _question(self) -> RefereeQuestion:
        return self.listen.question or RefereeQuestion()

    @property
    def has_speech(self) -> bool:
        return bool(self._stretches)

    def note(self, finished: Stretch | None, host_falls_silent: float) -> None:
        self.count_ends = min(host_falls_silent, self.opened + LONGEST_THREE)
        if finished and finished.ended > self.opened:
            self._stretches.append(finished)

    def rule(self, referee: Referee, tape: Tape, current: Stretch | None, seats: Seats) -> Ruling | None:
        """The ruling, once it is time for one."""
        spans = self._in_turn(tape.now, current) if self.settings.one_at_a_time else self._at_once(tape.now, current)
        if spans is None:
            return None
        ruling = self.judged(referee, tape, spans, seats)
        if ruling.doubt == "lone" and not (self.has_speech or current):
            ruling = Ruling("unsure", doubt="silence")  # too faint for speech: what is left of the count's echo
        if ruling.doubt == "silence" and tape.now < self.count_ends + SILENCE:
            self._dismissed = tape.now  # a cough or a chair: the words may still come
            return None
        return ruling

    def judged(self, referee: Referee, tape: Tape, spans: Sequence[Stretch], seats: Seats) -> Ruling:
        """The time at which its words ended is on the tape's clock."""
        clips = [tape.between(span.began, span.ended)[:, self._channels(tape)] for span in spans]
        known = [clip[:, self._channels(tape)] for clip in seats.clips(self.listen.seats, tape)]
        holds_count = len(spans) == 1 and self.count_ends > self.opened
        count_ends = self.count_ends - spans[0].began if holds_count else 0.0
        by_seat = bool(self._own_channels(tape))
        ruling = referee.rule(clips, self._question, seats=known, count_ends=count_ends, by_seat=by_seat)
        return replace(
            ruling, ended=spans[-1].ended if len(spans) > 1 else ruling.ended and spans[0].began + ruling.ended
        )

    def _at_once(self, now: float, current: Stretch | None) -> list[Stretch] | None:
        heard = [stretch for stretch in self._stretches if stretch.ended > self._dismissed]
        if current:
            due = now >= max(current.began, self.count_ends, self._dismissed) + LONGEST_ANSWER
        elif heard:
            due = not self._keeps_time(heard[-1]) or now >= self.count_ends + WAIT_AFTER_COUNTING
        else:
            due = now >= self.count_ends + SILENCE
        if not due and now < self.count_ends + SILENCE + LONGEST_ANSWER:
            return None
        return [Stretch(self.opened - MARGIN, heard[-1].ended + MARGIN if heard and not current else now)]

    def _in_turn(self, now: float, current: Stretch | None) -> list[Stretch] | None:
        players = self._question.players
        words = [one for one in self._stretches if one.ended > max(self.count_ends + 0.2, self._dismissed)]
        if len(words) > 1 and self._keeps_time(words[0]):
            del words[0]
        last = words[-1].ended if words else self.count_ends
        waited = (
            now >= last + SILENCE + (LONGEST_ANSWER if current else 0) or now >= self.opened + players * SILENCE + 1
        )
        if len(words) < players and not waited:
            return None
        if len(words) < 2:
            return [Stretch(self.opened - MARGIN, last + MARGIN if words else now)]
        return [Stretch(word.began - MARGIN, word.ended + MARGIN) for word in words[:players]]

    def _keeps_time(self, stretch: Stretch) -> bool:
        """Whether it may be only "three", from players who count along."""
        return stretch.began < self.count_ends - 0.1 and stretch.ended < self.count_ends + ON_THE_COUNT

    def _channels(self, tape: Tape) -> list[int]:
        return self._own_channels(tape) or list(range(tape.channels))

    def _own_channels(self, tape: Tape) -> list[int]:
        """The answering seats' own microphones, if the settings name them all and the device has them."""
        mapped = self.settings.seat_channels
        own = [mapped[seat - 1] - 1 for seat in self.listen.seats if seat <= len(mapped)]
        usable = own and len(own) == len(self.listen.seats) and max(own) < tape.channels
        return own if usable else []
