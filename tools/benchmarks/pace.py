"""For how long the host sounds in a game, on a timeline of samples. The players' words are typed."""

import io
import json
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np

from audio.devices.mixer import Mixer
from audio.samples import RATE
from audio.speaking.voices import Voice, choose_engines
from grammars.deck import suggest
from grammars.deck.answers import plain_answer
from host.drivers.driver import Driver
from host.drivers.lines import as_input
from host.drivers.speaker import Speaker
from host.drivers.transcript import Transcript
from host.messages import Started
from host.session import Session
from host.storage.paths import models_dir
from tools.benchmarks.appliance import TURNS

STEP = 0.02
NAMES = "Mia, Sam, Tom and Ann"
THINKING = 5.0  # seconds that a player of the draft takes to choose a card and name it
GAMES = {"with the box": f"play connect team with {NAMES}", "dealt": f"play without cards with {NAMES}"}


class _NoEars:
    speech_began = settings = None

    def expect(self, *_):
        pass

    open_window = host_speaking = expect


class TimedTable:
    def __init__(self, state, voice):
        self.session, self.now = Session(state, state / "settings.toml", 1), 0.0
        self._events, self._mixer = io.StringIO(), Mixer()
        speaker = Speaker(voice.render, self._mixer, self.session.settings)
        self._driver = Driver(self.session, _NoEars(), speaker, Transcript(self._events, as_json=True))
        self._speaker = speaker
        self._heard_out(Started())

    def says(self, text):
        """The seconds from the host's first sound to its last, pauses included."""
        return self._heard_out(as_input(text, self.session.state, self.now))

    @property
    def cards(self):
        events = map(json.loads, self._events.getvalue().splitlines())
        return [event["cards"] for event in events if event["event"] == "pile"][-1]

    def _heard_out(self, given):
        self.now = began = self.now + 2
        self._driver.tell(given, self.now)
        while not self._speaker.idle:
            self.now += STEP
            self._mixer.pull(round(STEP * RATE))
            self._driver.advance(self.now)
        return self.now - began


def game(table, request, *, own_count):
    """Seconds before the first turn, and in each turn but the last, which has the finale. Seven of twelve match."""
    before, turns = table.says(request), []
    dealt = "without cards" in request
    before += 0 if dealt else table.says("we have twelve piles")
    for number, (cards, words) in enumerate(TURNS[:12]):
        seconds = (0 if dealt else table.says(cards)) + (0 if own_count else table.says("ready"))
        first = suggest(table.cards) if dealt else words[0]
        turns.append(seconds + table.says(f"{first} / {first if number in (0, 2, 3, 4, 7, 9, 10) else 'pillow'}"))
    return before, turns[:-1]


def draft(table: TimedTable) -> str:
    """Four players lay their cards, and ask about the table on every third turn."""
    stretches = [table.says(f"let's build the piles ourselves with {NAMES}")]
    while (game := table.session.state.sitting.game).piles is None:
        if len(game.placed) % 3 == 2:
            stretches.append(table.says("what's on the table"))
        hand, lone = game.hand(game.drafter), [cards[0] for cards in game.drafted if len(cards) == 1]
        fitting = (f"{card} on {other}" for card in hand for other in lone if plain_answer((other, card)))
        stretches.append(table.says(next(fitting, f"{hand[0]}, new pile")))
    whole = sum(stretches) + THINKING * len(game.placed)
    return (
        f"{sum(stretches):.0f} s of talk, at most {max(stretches):.1f} s at a stretch; {whole / 60:.1f} minutes in all"
    )


def pace(_):
    for engine in ("auto", "pyttsx3"):
        with closing(Voice(choose_engines(engine, models_dir()))) as voice:
            for name, request in GAMES.items():
                with tempfile.TemporaryDirectory() as state:
                    table = TimedTable(Path(state), voice)
                    for who, own_count in (("new table", False), ("host counts", False), ("players count", True)):
                        before, turns = game(table, request, own_count=own_count)
                        figures = f"{before:.1f} s before the first turn, then {np.mean(turns):.1f} s a turn"
                        yield f"{voice.engine.name}, {name}, {who}: {figures}"
            with tempfile.TemporaryDirectory() as state:
                yield f"{voice.engine.name}, a draft at a new table: {draft(TimedTable(Path(state), voice))}"
