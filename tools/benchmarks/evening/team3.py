"""How the guests play TEAM3."""

from engine.team3.game import Game
from tools.benchmarks.evening.guests import GaveUpError, Guests

SUCCEEDING = 0.7
# Model-written.
SUPERVISING = (
    "Take the long red piece and turn it over.",
    "No, stop, the other way round.",
    "Now the little one goes on top, a bit to the left.",
    "Wait, is that finished? No, there's one more.",
    "Feel for the one that's shaped like a corner.",
    "Yes, yes, that's it. Now push them together.",
    "We haven't got much time, come on.",
    "Put it down and pick up the next one.",
)


class Team3:
    def __init__(self, guests: Guests) -> None:
        self._guests = guests
        self._truth: list[bool] = []

    @property
    def _game(self) -> Game:
        return self._guests.game(Game)

    def play(self) -> bool:
        """Whether every round was scored as it went."""
        guests = self._guests
        while not self._game.over:
            guests.seat = len(self._truth)
            self._truth.append(bool(guests.rng.random() < SUCCEEDING))
            with guests.turn():
                (self._described if self._game.variant == "described" else self._timed)(self._truth[-1])
        return [bool(played.team) for played in self._game.rounds] == self._truth

    def _is_scored(self) -> bool:
        return len(self._game.rounds) >= len(self._truth)

    def _timed(self, success: bool) -> None:
        guests = self._guests
        guests.insist("ready", lambda: guests.awaited == "building")
        began = guests.home.host.now
        for sentence in guests.rng.permutation(SUPERVISING)[:4]:
            guests.note(str(sentence))
            guests.table.sound(
                guests.home.from_seat(guests.seat + 1, guests.voices.sentence(guests.seat + 1, sentence))
            )
            guests.table.wait(0.7)
        guests.counted["seconds"] -= round(guests.home.host.now - began)  # the building is not the host's time
        guests.correct("undo", lambda: not self._is_scored())
        guests.correct("resume", lambda: guests.awaited == "building")
        guests.insist("finished" if success else "we give up", self._is_scored, wake=True)
        if success:
            guests.correct("we had it", lambda: self._is_scored() and self._game.rounds[-1].team)
        else:
            guests.correct("it's wrong", lambda: not (self._is_scored() and self._game.rounds[-1].team))
            guests.correct("we give up", self._is_scored)

    def _described(self, success: bool) -> None:
        guests = self._guests
        guests.insist("ready", lambda: guests.awaited == "next")
        while guests.awaited == "next":
            step = self._step()
            guests.insist("next", lambda step=step: self._step() > step)  # type: ignore[misc]
        guests.insist("a duck", lambda: guests.awaited == "yes_no")
        guests.insist("yes" if success else "no", self._is_scored)

    def _step(self) -> int:
        if not self._game.attempt:
            raise GaveUpError("the round has gone")
        return self._game.attempt.step
