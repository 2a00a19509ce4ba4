"""What an utterance asks for: an intent, and the slots that its phrase filled."""

from dataclasses import dataclass, field
from typing import Literal, TypedDict, cast

from grammars.templates import Captures, collect


class Slots(TypedDict, total=False):
    """Every slot that a shipped phrase can fill. They are also the fields of an intent in `tablehost hear`."""

    # Replies.
    value: int | Literal["brief", "full"]
    word: str
    # People.
    players: int
    name: str
    names: tuple[str, ...]
    who: tuple[int | str, ...]  # seats or names
    team_name: str
    # Choosing a game.
    game: str | None
    mission: int
    n: int  # an ordinal
    stars: int
    theme: str
    dealing: Literal["box", "dealt", "draft", "partner"]
    teams: int
    boxes: int
    separate: bool
    lesson: bool
    family: bool
    # Piles and cards.
    objectives: tuple[Literal["first", "last", "three_players", "three_cards", "streak"], ...]
    reversed: bool
    count: int
    left: bool
    extra: int
    fewer: bool
    cards: tuple[str, ...]
    card: str
    old: str
    new: str | Literal[True]  # a card in place of `old`, or a new pile
    place: int  # of a card in its pile; 0 is the last
    size: int
    past: bool
    pile: int
    onto: str
    # Verdicts.
    verdict: Literal["match", "miss"]
    all: bool
    fits: bool
    close: bool  # the words differed, but the table allows it
    # Rounds and races.
    team: int | str
    side: str
    title: str
    lineup: tuple[int | str, ...]  # "/" parts the teams
    role: str
    pace: Literal["timed", "untimed", "practice"]
    tie: bool
    whole: bool
    # House rules.
    on: bool
    step: int
    level: int
    minutes: float
    seconds: int
    ticks: bool
    time_calls: bool
    # Questions and guesses.
    kind: Literal["score", "build", "pair"]
    topics: tuple[str, ...]
    number: int | None
    phrase: str
    intents: "tuple[Intent, ...]"


@dataclass(frozen=True)
class Intent:
    name: str
    slots: Slots = field(default_factory=Slots)

    @classmethod
    def of(cls, name: str, captures: Captures) -> "Intent":
        return cls(name, cast(Slots, collect(captures)))  # a test holds the phrases to these types

    @property
    def number(self) -> int:
        """The number given as a bare reply, or 0."""
        value = self.slots.get("value")
        return value if isinstance(value, int) else 0


def without(slots: Slots, *names: str) -> Slots:
    return cast(Slots, {name: value for name, value in slots.items() if name not in names})
