"""Storage as released, when it knew the two games by itself."""

from pathlib import Path
from typing import TypeVar

from engine.connecteam.game import Game as ConnecTeam
from engine.team3.game import Game as Team3
from host.games import GAMES
from host.storage import codec, journal, records
from host.storage.saved import Game, Memory, Record, Sitting

T = TypeVar("T")


def decode(kind: type[T], data: object) -> T:
    return codec.decode(kind, data, {Game: ConnecTeam | Team3})


class Journal(journal.Journal):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, GAMES)


def all_records(memory: Memory, sitting: Sitting | None) -> tuple[Record, ...]:
    return records.all_records(memory, sitting, GAMES)
