"""The data files of phrases, loaded: intents, their templates, and the moments that they count in."""

import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from grammars.intents import Intent

_FOLDER = Path(__file__).with_name("english")


@cache
def load(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Command:
    """One intent; commands-table.toml explains the fields."""

    name: str
    section: str
    phrases: tuple[str, ...]
    cues: tuple[str, ...] = ()
    say: tuple[str, ...] = ()
    does: str = ""
    guide: bool = False
    reply: bool = False
    weighty: bool = False
    costly: bool = False
    harmless: bool = False
    role: Literal["step", "aside", "house_rule", "plan", "reseat"] = "step"
    starts: bool = False
    answers: bool = False
    open_ended: bool = False
    stake: Literal["", "command", "number"] = ""


@dataclass(frozen=True)
class Moment:
    """One moment's row; moments.toml explains the fields."""

    expected: tuple[str, ...]
    bare: tuple[str, ...] = ()
    possible: tuple[str, ...] = ()
    between_games: bool = False
    closed: bool = False
    numbers: tuple[int, int] = (1, 6)
    waits_for: str = ""
    window: float = 0.0
    free_speech: bool = False
    routes: tuple[str, ...] = ()
    reminder: str = ""
    remind_after: float = 100.0
    button: str = ""


def _frozen(table: Mapping[str, object]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in table.items()}


class Language:
    """The shared data files, each shipped game's file, and those of any `added` games.

    A game's file has a table for each part that it adds to: `commands`, `moments`, `parts`, `lines` or `rules`.
    """

    def __init__(self, added: tuple[Path, ...] = ()) -> None:
        self._data = {name: load(name) for name in ("parts", "lines", "rules")}
        self._data |= {"commands": load("commands-table"), "moments": load("moments")["moments"]}
        for path in (*sorted(_FOLDER.glob("games/*.toml")), *added):
            for name, tables in tomllib.loads(path.read_text(encoding="utf-8")).items():
                if name not in self._data:
                    raise ValueError(f"{path}: there is no part [{name}]. The parts are: {', '.join(self._data)}")
                self._data[name] = _merged(self._data[name], tables, as_choices=name == "parts")
        self.commands: Mapping[str, Command] = {
            name: Command(name, section, **_frozen(table))
            for section, tables in self._data["commands"].items()
            for name, table in tables.items()
        }
        self.moments: Mapping[str, Moment] = {
            name: Moment(**_frozen(table)) for name, table in self._data["moments"].items()
        }

    def part(self, name: Literal["parts", "lines", "rules"]) -> Mapping[str, Any]:
        return self._data[name]


def _merged(old: Any, new: Any, *, as_choices: bool) -> Any:
    """Tables and lists grow. A text is replaced, unless it is a template, which gains the new one as a choice."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _merged(old.get(key), value, as_choices=as_choices) for key, value in new.items()}
    if isinstance(old, list) and isinstance(new, list):
        return old + new
    return f"{old}|{new}" if as_choices and old else new


ENGLISH = Language()
COMMANDS, MOMENTS = ENGLISH.commands, ENGLISH.moments


def is_costly(intent: Intent, language: Language = ENGLISH) -> bool:
    """Whether it takes points away or ends something. A verdict does, unless it gives the point."""
    gives = intent.slots.get("verdict") == "match" or intent.slots.get("fits")
    return language.commands[intent.name].costly and not gives


@cache
def english_with(*added: Path) -> Language:
    return Language(added) if added else ENGLISH


@cache
def counting(moment: str, woke: bool, language: Language = ENGLISH) -> frozenset[str]:
    """The intents that count in a moment."""
    now = language.moments[moment]
    if not woke:
        return frozenset(now.bare)
    general = () if now.closed else (name for name, command in language.commands.items() if not command.reply)
    return frozenset([*now.bare, *now.expected, *now.possible, *general])


def suits(situations: Collection[str], moment: str) -> bool:
    """A meaning with no situations suits every moment."""
    return not situations or any(moment in load("meanings")["situations"][name] for name in situations)
