"""Plays each mode with each group of people, and adds up what it cost them."""

import json
import tempfile
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from audio.speaking.voices import Voice, choose_engines
from host.ears import Ears
from host.session import Session
from host.storage.paths import models_dir
from tools.benchmarks.evening.connecteam import ConnecTeam
from tools.benchmarks.evening.guests import GaveUpError, Guests
from tools.benchmarks.evening.room import HomeTable, Voices
from tools.benchmarks.evening.team3 import Team3
from tools.benchmarks.homes import FolderError, Home

CHILDREN = ("kid", "child")  # groups in the folder


class Mode(NamedTuple):
    request: str
    standing: Mapping[str, object]  # what the host must make of it
    waits_for: str


MODES = {
    "box": Mode("play Connect Team with four players", {"variant": "connecteam", "players": 4}, "piles"),
    "dealt": Mode("play Connect Team without cards with four players", {"players": 4}, "ready"),
    "team3": Mode("play Team Three with three players and one star", {"variant": "team3", "players": 3}, "ready"),
    "draft": Mode("let's build the piles ourselves with four players", {"players": 4}, "draft"),
    "host-plays": Mode("play with us, with two players", {"players": 3, "host_seat": 3}, "ready"),
    "architect": Mode("you be the Architect, with one player", {"variant": "described"}, "ready"),
}


def _game(mode: Mode, home: Home, group: str, number: int, voice: Voice, transcript: Path | None) -> Counter[str]:
    with tempfile.TemporaryDirectory() as state:
        session = Session(Path(state), Path(state, "settings.toml"), number)
        table = HomeTable(session, Ears(models_dir(), session.settings), voice, home)
        guests = Guests(table, Voices(home, group, children=group in CHILDREN), home.rng)
        guests.hear_out(0, 1.0)
        try:
            guests.insist(mode.request, lambda: _has_begun(guests, mode), wake=True)
            is_team3 = guests.latest("standing")["game"] == "team3"
            game = Team3(guests) if is_team3 else ConnecTeam(guests, home, count_themselves=number % 2 == 0)
            guests.counted["right"] += game.play()
        except GaveUpError as stuck:
            guests.note(f"(They give up: {stuck}.)")
            guests.counted["given up"] += 1
        table.host.close()
    if transcript:
        transcript.write_text("".join(f"{json.dumps(event)}\n" for event in table.events))
    guests.counted.update(games=1, answers=len(guests.voices.recorded), recorded=sum(guests.voices.recorded))
    return guests.counted


def _has_begun(guests: Guests, mode: Mode) -> bool:
    return mode.standing.items() <= guests.latest("standing").items() and guests.awaited == mode.waits_for


def _line(counted: Counter[str]) -> str:
    games, turns = counted["games"], max(counted["turns"], 1)
    voices = f"; {counted['recorded'] / counted['answers']:.0%} of answers recorded" if counted["answers"] else ""
    return (
        f"final score right in {counted['right']} of {games} games ({counted['given up']} given up); "
        f"{counted['corrections'] / games:.1f} corrections and {counted['repeats'] / games:.1f} repeats a game; "
        f"{counted['questions'] / turns:.2f} questions and {counted['seconds'] / turns:.0f} s a turn{voices}"
    )


def evening(options: Namespace) -> Iterator[str]:
    if options.folder is None:
        yield "left out: it needs --folder, with recordings laid out as docs/hearing.md says"
        return
    if options.transcripts:
        options.transcripts.mkdir(parents=True, exist_ok=True)
    try:
        groups = options.groups or Home(options.folder, 0).groups
        with closing(Voice(choose_engines("auto", models_dir()))) as voice:
            for name, group in ((name, group) for name in options.modes or MODES for group in groups):
                counted: Counter[str] = Counter()
                for number in range(1, options.games + 1):
                    path = options.transcripts and options.transcripts / f"{name}-{group}-{number}.jsonl"
                    counted.update(_game(MODES[name], Home(options.folder, number), group, number, voice, path))
                yield f"{name}, {group}: {_line(counted)}"
    except FolderError as error:
        raise SystemExit(str(error)) from error
