"""From seats to what they are called, and back."""

from collections.abc import Sequence

from rapidfuzz import fuzz, process

from engine.table import IllegalMove, require
from grammars.parsing.names import closest_name
from grammars.speaking.lines import entry, line
from grammars.words import closest_card
from host.dialogue.hosting import Scene


class UnknownName(IllegalMove):
    def __init__(self, name: str, reason: str = "unknown_name") -> None:
        super().__init__(reason)
        self.name = name


def called(names: Sequence[str], *seats: int, host: int = 0) -> str:
    """Such as "Mia and Sam", "players two and three" or "Mia and I"."""
    people = [seat for seat in seats if seat != host]
    if len(people) > 1 and host not in seats and not any(names[seat - 1] for seat in people):
        return line("player.several", seats=people)
    each = [names[seat - 1] or line("player.one", seat=seat) for seat in people]
    return line("player.list", names=each + [line("player.host")] * (host in seats))


def player(scene: Scene, *seats: int) -> str:
    return called(scene.sitting.table.names, *seats, host=scene.sitting.table.host)


def say_about(scene: Scene, key: str, /, *seats: int, **fields: object) -> None:
    """A line about {player}. Where the host is among them, any `<key>_host` is said, with the {others}."""
    table, _, name = key.rpartition(".")
    host = scene.sitting.table.host
    if host in seats and f"{name}_host" in entry(table, scene.language):
        scene.say(f"{key}_host", others=player(scene, *(seat for seat in seats if seat != host)), **fields)
    else:
        scene.say(key, player=player(scene, *seats), **fields)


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
