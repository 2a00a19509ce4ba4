"""The demo's game, and how it is shown and played."""

import json
import logging
import tempfile
import time
from collections import deque
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np

from audio.devices.card import Request, survey
from audio.devices.choice import DeviceError
from audio.devices.streams import Output, list_devices
from audio.files import SoundWriter
from audio.samples import BLOCK, RATE, Samples, resample
from audio.speaking.sounds import in_rhythm
from audio.speaking.voices import Voice, choose_engines
from grammars.deck import suggest
from grammars.speaking.lines import entry, line
from host.commands.demo.table import EventLine, Players, SimulatedTable
from host.ears import Ears
from host.session import Session
from host.storage.machine import silent_speakers
from host.storage.paths import state_dir
from host.storage.settings import Settings

PILES = 4
MOST_TRIES = 40
PITCHES = {1: 0.86, 2: 1.12}  # of each player's voice, against the host's
LOUDNESS = 0.6
PLAYERS_BEAT = 0.8  # seconds
AHEAD_SECONDS = 3.0  # how far the game may run ahead of the speaker
FALLBACK_FILE = Path("tablehost-demo.wav")
log = logging.getLogger(__name__)


class DemoError(Exception):
    """The synthetic players could not make themselves understood."""


def run_demo(models_dir: Path, settings: Settings, out: Path | None, seed: int | None, *, as_json: bool) -> int:
    with ExitStack() as stack:
        state = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        session = Session(state, state / "settings.toml", 1 if seed is None else seed)
        voice = stack.enter_context(closing(Voice(choose_engines(settings.voice, models_dir))))
        ears = Ears(models_dir, session.settings)
        log.info(
            "A demo of Connec'Team. The host plays too. The other two are synthetic, and it hears only their sound.\n"
        )
        show = stack.enter_context(closing(_Show(settings.speaker, out, as_json=as_json)))
        table = SimulatedTable(session, ears, voice, show.add)
        show.events = table.events
        _Game(table, voice).play()
        table.wait(0.5)
        show.finish()
    return 0


class _Game:
    """Two players and the host take a few dealt piles. The players count, and one thinks differently on the third."""

    def __init__(self, table: SimulatedTable, voice: Voice) -> None:
        self._table, self._voice, self._players = table, voice, Players(table)
        self._words: tuple[str, ...] = ()
        self._counted_on: list[str] = []

    def play(self) -> None:
        self._players.hear_out(0, 1.0)
        for attempt in range(MOST_TRIES):
            if self._players.latest("game_over"):
                return
            if self._players.awaited == "answer":
                self._answer(count=())
            elif self._may_count():
                self._answer(count=entry("count.up"))
            else:
                self._say({1 + attempt % 2: [self._line()]})
        raise DemoError("The host did not understand the synthetic players. To check it, run: tablehost doctor")

    def _may_count(self) -> bool:
        """Once a pile. If the host misses it, they ask it to count."""
        is_new = self._players.latest("pile").get("cards") != self._counted_on
        return self._players.awaited == "ready" and is_new and len(self._players.all("verdict")) < PILES

    def _line(self) -> str:
        awaited = self._players.awaited
        call = line("demo.call") if self._players.latest("listen").get("wake_word_needed", True) else ""
        if awaited == "yes_no":
            return call + line("demo.yes" if self._agrees() else "demo.no")
        if awaited == "word":
            return f"{self._words[0]}."
        self._words = ()
        if awaited != "ready":
            return line("demo.call") + line("demo.play")
        has_played = len(self._players.all("verdict")) >= PILES
        return line("demo.call") + line("demo.stop") if has_played else call + line("demo.ready")

    def _agrees(self) -> bool:
        """The host names its own word when it asks whether a player's was the same."""
        if len(self._words) == 1:
            return any(self._words[0] in said["text"].lower() for said in self._players.all("say")[-2:])
        return len(set(self._words)) < 2

    def _answer(self, count: Sequence[str]) -> None:
        cards = self._counted_on = self._players.latest("pile")["cards"]
        word = suggest(cards) or line("demo.any_word")
        if len(self._players.all("verdict")) == 2:
            others = (suggest([card]) for card in cards)  # this player has only one of the cards in mind
            word = next((other for other in others if other and other != word), line("demo.other_word"))
        seats = [seat for seat in self._players.latest("standing")["pair"] if seat in PITCHES]
        self._words = (word,) * len(seats)
        self._say({seat: [f"{one}." for one in (*count, word)] for seat in seats})

    def _say(self, lines: dict[int, list[str]]) -> None:
        """Each seat's lines fall on an even beat."""
        now, voices = round(self._table.host.now, 3), []
        for seat, own in lines.items():
            texts, pitch = [text[0].upper() + text[1:] for text in own], PITCHES[seat]
            self._table.events.append({"t": now, "event": "player", "seat": seat, "text": " ".join(texts)})
            parts = [resample(self._voice.render(text, 0.92 / pitch), RATE * pitch) for text in texts]
            voices.append(in_rhythm(parts, PLAYERS_BEAT) * LOUDNESS)
        self._players.speak(*voices)


class _Show:
    """Plays the sound, or saves it, and prints each line of the transcript as its moment is reached."""

    def __init__(self, speaker: str, out: Path | None, *, as_json: bool) -> None:
        self.events: list[EventLine] = []
        self._as_json = as_json
        self._shown = self._made = self._played = 0
        self._waiting: deque[Samples] = deque()
        self._out = out or FALLBACK_FILE
        self._sink = SoundWriter(out) if out else self._speaker_or_file(speaker)

    def add(self, heard: Samples, played: Samples) -> None:
        self._made += len(heard)
        if isinstance(self._sink, SoundWriter):
            self._sink.write(heard + played)
            self._played = self._made
        else:
            self._waiting.append(heard + played)
        self._catch_up(AHEAD_SECONDS)

    def finish(self) -> None:
        self._catch_up(0)
        if isinstance(self._sink, SoundWriter):
            log.info("\nThe sound is saved in %s", self._out)

    def close(self) -> None:
        self._sink.close()

    def _speaker_or_file(self, name: str) -> Output | SoundWriter:
        try:
            survey()  # a broken sound system can end the process that asks it, so a child asks first
            return Output(list_devices(), Request("", name, (), silent_speakers(state_dir())), self._pull)
        except DeviceError:
            log.info("There is no speaker to play on, so the sound goes to a file.\n")
            return SoundWriter(self._out)

    def _pull(self, frames: int) -> Samples:
        blocks = [self._waiting.popleft() for _ in range(min(frames // BLOCK, len(self._waiting)))]
        self._played += BLOCK * len(blocks)
        return np.concatenate([*blocks, np.zeros(frames - BLOCK * len(blocks), np.float32)])

    def _catch_up(self, ahead: float) -> None:
        while True:
            while self._shown < len(self.events) and self.events[self._shown]["t"] <= self._played / RATE:
                self._print(self.events[self._shown])
                self._shown += 1
            if self._made - self._played <= ahead * RATE:
                return
            if isinstance(self._sink, Output) and time.monotonic() - self._sink.last_call > 5:
                raise DeviceError("The speaker has stopped. To save the sound instead: tablehost demo --out demo.wav")
            time.sleep(0.02)

    def _print(self, event: EventLine) -> None:
        if self._as_json:
            print(json.dumps(event), flush=True)
        elif event["event"] in ("say", "player"):
            speaker = f"Player {event['seat']}" if "seat" in event else "Host"
            print(f"{speaker:>8}: {event['text']}", flush=True)
