"""A table that types, over the real session."""

import io
import json

from host.drivers.transcript import Transcript
from host.drivers.typed import TypedTable
from host.games import GAMES
from host.messages import Answered, Heard, Ruling, Started
from host.session import Session

CONNECTEAM = "play connect team with four players; the objectives are first, last and three cards; we have five piles"
TEAM3 = "play team three with three players and one star"


class Reply(list):
    """The events that followed."""

    def of(self, event, *fields):
        found = [tuple(one.get(field) for field in fields) for one in self if one["event"] == event]
        return [values[0] for values in found] if len(fields) == 1 else found

    @property
    def said(self):
        return " ".join(self.of("say", "text"))

    @property
    def verdicts(self):
        return self.of("verdict", "verdict", "score")


class Table:
    def __init__(self, folder, seed=1, games=GAMES):
        self.folder, self.games = folder, games
        self.session = Session(folder, folder / "settings.toml", seed, games)
        self._stream = io.StringIO()
        self.driver = TypedTable(self.session, Transcript(self._stream, as_json=True))
        self.greeting = self.feed(Started())

    def __call__(self, lines):
        for line in lines.split(";"):
            self.driver.type(line)
        return self._reply()

    def feed(self, given):
        self.driver.feed(given)
        return self._reply()

    def bare(self, text):
        """Said without the wake word."""
        return self.feed(Heard(text, self.driver.now, woke=False))

    def unsure(self, **details):
        return self.feed(Answered(Ruling("unsure", **{"doubt": "words", **details})))

    def restarted(self):
        """As after a kill: nothing is closed."""
        return Table(self.folder, games=self.games)

    @property
    def game(self):
        return self.session.state.sitting.game

    @property
    def listen(self):
        return self.session.state.listen

    def _reply(self):
        events = Reply(map(json.loads, self._stream.getvalue().splitlines()))
        self._stream.seek(0)
        self._stream.truncate()
        return events
