"""From seats to what they are called, and back."""

from collections.abc import Sequence

from rapidfuzz import fuzz, process

from engine.table import IllegalMove, require
from grammars.parsing.names import closest_name
from grammars.speaking.lines import line
from grammars.words import closest_card
from host.dialogue.hosting import Scene


class UnknownName(IllegalMove):
    def __init__(self, name: str) -> None:
        super().__init__("unknown_name")
        self.name = name


def called(names: Sequence[str], *seats: int) -> str:
    """Such as "Mia and Sam", "players two and three" or "Mia and player three"."""
    if len(seats) > 1 and not any(names[seat - 1] for seat in seats):
        return line("player.several", seats=seats)
    return line("player.list", names=[names[seat - 1] or line("player.one", seat=seat) for seat in seats])


def player(scene: Scene, *seats: int) -> str:
    return called(scene.sitting.table.names, *seats)


def briefly(scene: Scene, *seats: int) -> tuple[str | int, ...]:
    """Names, or bare numbers, for after a role: "Builder two"."""
    return tuple(scene.sitting.table.names[seat - 1] or seat for seat in seats)


def find(name: str, names: Sequence[str]) -> int | None:
    """The place, from 1, of the name that is spelt or sounds most like this one."""
    if not name:
        return None
    known = [one.casefold() for one in names]
    wanted = name.casefold()
    close = process.extractOne(wanted, known, scorer=fuzz.ratio, score_cutoff=80)
    match = close[0] if close else closest_card(wanted, [one for one in known if one])
    return known.index(match) + 1 if match in known else None


def seat_among(names: Sequence[str], who: int | str) -> int:
    if isinstance(who, int):
        require(1 <= who <= len(names), "no_such_seat", players=len(names))
        return who
    if name := closest_name(who, names):
        return names.index(name) + 1
    raise UnknownName(who)


def seat_of(scene: Scene, who: int | str) -> int:
    return seat_among(scene.sitting.table.names, who)
