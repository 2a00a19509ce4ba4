"""People who say a thing again until it is taken, answer the host's questions, and correct it."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

import numpy as np

from audio.samples import Samples
from grammars.speaking.lines import entry
from host.commands.demo.table import Players
from tools.benchmarks.evening.room import HomeTable, Voices

Game = TypeVar("Game")
MOST_TRIES = 6
MOST_QUESTIONS = 8  # in a row


class GaveUpError(Exception):
    """The host could not be made to do what the table wanted."""


class Guests(Players):
    def __init__(self, table: HomeTable, voices: Voices, rng: np.random.Generator) -> None:
        super().__init__(table)
        self.home, self.voices, self.rng = table, voices, rng
        self.counted: Counter[str] = Counter()
        self.seat = 0  # whose turn it is to speak up

    @property
    def question(self) -> str:
        """The key of the line in which the host has asked something. People know a question by its words."""
        asked = self.home.session.state.ask
        return asked.key if asked else ""

    def game(self, kind: type[Game]) -> Game:
        sitting = self.home.session.state.sitting
        if not sitting or not isinstance(sitting.game, kind):
            raise GaveUpError("the game has gone")
        return sitting.game

    @contextmanager
    def turn(self) -> Iterator[None]:
        began = self.home.host.now
        try:
            yield
        finally:
            self.counted.update(turns=1, seconds=round(self.home.host.now - began))

    def note(self, text: str) -> None:
        self.table.events.append({"t": round(self.home.host.now, 3), "event": "player", "text": text})

    def sounds(self, voices: Mapping[int, Samples]) -> bool:
        return self.speak(*(self.home.from_seat(seat, voice) for seat, voice in voices.items()))

    def say(self, text: str, *, wake: bool | None = None, grown_up: bool = False) -> bool:
        wake = self.latest("listen").get("wake_word_needed", True) if wake is None else wake
        text = f"Computer, {text}." if wake else f"{text}."
        self.note(text)
        return self.sounds({self.seat: self.voices.sentence(self.seat, text, grown_up=grown_up)})

    def insist(self, text: str, is_done: Callable[[], object], *, wake: bool | None = None) -> None:
        """Someone else has a go at each repeat, and from the third try it is a grown-up."""
        for attempt in range(MOST_TRIES):
            self.counted["repeats"] += bool(attempt)
            self.seat += bool(attempt)
            self.say(text, wake=wake or attempt > 1 or None, grown_up=attempt > 1)
            if not is_done() and self.question and self.awaited == "yes_no":
                guess = "yes" if self._is_offered(text) else "no"
                self.answer(
                    {"manners.did_you_mean": guess, "starting.replace_game": "no" if self.counted["turns"] else "yes"}
                )
            if is_done():
                return
        raise GaveUpError(text)

    def correct(self, text: str, is_done: Callable[[], object]) -> None:
        if not is_done():
            self.counted["corrections"] += 1
            self.insist(text, is_done, wake=True)

    def answer(self, replies: Mapping[str, str]) -> None:
        """`replies` is by the question's key. To one that they did not expect, they say no."""
        asked = None
        for _ in range(MOST_QUESTIONS):
            if not self.question or self.awaited in ("answer", "building") or self.latest("game_over"):
                return
            if self.question not in replies and self.awaited != "yes_no":
                return
            is_repeat, asked = self.question == asked, self.question
            self.counted["repeats" if is_repeat else "questions"] += 1
            self.seat += is_repeat
            self.say(replies.get(asked, "no"), grown_up=is_repeat)
        raise GaveUpError(asked)

    def _is_offered(self, text: str) -> bool:
        asked = self.home.session.state.ask
        offered = asked.prompt.removeprefix(entry("manners.did_you_mean").partition("{")[0]) if asked else ""
        listen = self.home.session.state.listen
        assert listen
        return listen.understand(offered, woke=True) == listen.understand(text, woke=True)
