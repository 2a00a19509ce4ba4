"""The interface between the shared dialogue and a game, and the scene in which the two meet.

A game subclasses `Hosting` and fills in its ten abstract methods.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any, Generic, TypeVar, overload

from engine.table import IllegalMove
from grammars.intents import Intent
from grammars.language import Language, english_with
from host.dialogue.script import Script
from host.dialogue.state import GamePlan, OpenQuestion, QuestionKind, State
from host.storage.records import all_records
from host.storage.saved import Game, Record, Sitting

MOST_KNOWN_CARDS = 500  # room for a whole box, while a card that was misheard once drops out in time

G = TypeVar("G", bound=Game)
Ability = TypeVar("Ability")
About = TypeVar("About")
Names = tuple[str, ...]  # one a seat


class Scene(Script):
    """A step in the making, with the games that can be played. Every handler is given one."""

    def __init__(self, state: State, now: float, games: "Games") -> None:
        super().__init__(state, now, language_of(games))
        self.games = games

    def hosting_of(self, variant: str) -> "Hosting[Any]":
        for hosting in self.games:
            if variant in hosting.variants:
                return hosting
        raise IllegalMove("no_such_variant")

    @property
    def hosting(self) -> "Hosting[Any]":
        """Of the game in hand."""
        return self.hosting_of(self.sitting.game.variant)

    def able(self, kind: type[Ability]) -> Ability:
        """The game in hand, if it has this ability, and otherwise one that does nothing."""
        return ability(self.hosting if self.game else None, kind)

    @property
    def fresh(self) -> bool:
        """A game is on, but nothing has been played."""
        return self.playing and self.hosting.untouched(self.game)

    @property
    def records(self) -> tuple[Record, ...]:
        return all_records(self.state.memory, self.state.sitting, self.games)

    @property
    def family(self) -> bool:
        """Whether children are playing the game in hand, or else are expected at the next."""
        return (self.sitting.table if self.game else self.state.memory.table).family

    @property
    def known_cards(self) -> tuple[str, ...]:
        """Those of the game in hand are worked out afresh, so an undo forgets its pile."""
        shown = (*self.state.memory.known_cards, *(self.able(Records).cards_shown(self.game) if self.game else ()))
        return tuple(dict.fromkeys(reversed(shown)))[:MOST_KNOWN_CARDS][::-1]

    @property
    def scoreboard(self) -> Mapping[str, object]:
        game, table = self.sitting.game, self.sitting.table
        who = {"players": game.players, "names": list(table.names), "team_name": table.team, "family": table.family}
        own = self.able(Records).scoreboard(game)
        return {"game": self.hosting.name, "variant": game.variant, **who, "over": game.over, **own}

    @overload
    def ask(self, kind: "QuestionKind[Scene, None]", key: str, /, **fields: object) -> None: ...
    @overload
    def ask(self, kind: "QuestionKind[Scene, About]", key: str, /, about: About, **fields: object) -> None: ...
    def ask(self, kind: "QuestionKind[Scene, Any]", key: str, /, about: object = None, **fields: object) -> None:
        """Open a question. It is put at the end of the step, unless the same sentence has moved past it."""
        self.set(ask=OpenQuestion(kind, self._use(key, fields), about, key=key))


Handler = Callable[[Scene, Intent], None]
Routes = Mapping[str, Handler]  # by intent
# Those whose answer changes the result, by a name to save them under, with the type of what they are about.
LastingQuestions = Mapping[str, tuple[QuestionKind[Scene, Any], Any]]
_NONE: Mapping[str, Any] = MappingProxyType({})


class Hosting(ABC, Generic[G]):
    """One game, as the dialogue sees it. Whatever more it can do, it inherits from abilities.py."""

    name: str  # of its rules in rules.toml, and its lines in `lesson`
    variants: Collection[str]  # what the `game` slot may be, and the `variant` of a saved game
    saved: type[G]
    phrases: Path | None = None  # its language file, unless that ships in grammars/english/games
    routes: Routes = _NONE  # while it is the game in hand
    moment_routes: Mapping[str, Routes] = _NONE  # tables that a moment's row can name
    any_time: Routes = _NONE  # whichever game is in hand, or none
    lasting_questions: LastingQuestions = _NONE

    @abstractmethod
    def seats(self, variant: str) -> range:
        """The numbers of players that it takes."""

    @abstractmethod
    def new_game(self, scene: Scene, plan: GamePlan, variant: str, players: int) -> G:
        """Raises IllegalMove for what the rules forbid. The game may yet be dropped, so this changes nothing."""

    @abstractmethod
    def moment(self, scene: Scene) -> str:
        """The name of its row among the language's moments."""

    @abstractmethod
    def opening(self, scene: Scene) -> None:
        """Say how to lay the game out."""

    @abstractmethod
    def cue(self, scene: Scene) -> None:
        """Say what comes next. A handler asks for this with `scene.cue = True`."""

    @abstractmethod
    def say_score(self, scene: Scene) -> None: ...

    @abstractmethod
    def outcome(self, scene: Scene) -> Mapping[str, object]:
        """The fields of the `game_over` event."""

    @abstractmethod
    def announce(self, scene: Scene) -> None:
        """Say how the game ended."""

    @abstractmethod
    def untouched(self, game: G) -> bool:
        """Nothing has been played."""

    @abstractmethod
    def undo(self, game: G) -> G:
        """Take back the latest move, or the stopping of the game. Raises IllegalMove where there is neither."""

    def record(self, sitting: Sitting) -> Record | None:
        """What is kept of the game as it stands, if anything."""
        assert isinstance(sitting.game, self.saved)
        return None if self.untouched(sitting.game) else Record(sitting.number, sitting.game.variant, sitting.table)

    def as_saved(self, sitting: Sitting) -> Sitting:
        """Without any words that have yet to be played, which may be only table talk."""
        return sitting


class Records(Generic[G]):
    """What other programs and later evenings learn of a game."""

    def scoreboard(self, game: G) -> Mapping[str, object]:
        """Its own fields of the `game_start` and `standing` events."""
        return {}

    def cards_shown(self, game: G) -> Sequence[str]:
        """Cards of the table's own box that play has confirmed, for the ears to expect from now on."""
        return ()

    def record_lines(self, records: Sequence[Record]) -> list[str]:
        """Its own lines in `tablehost records`."""
        return []


Games = Sequence[Hosting[Any]]


def language_of(games: Games) -> Language:
    return english_with(*(game.phrases for game in games if game.phrases))


def ability(game: Hosting[Any] | None, kind: type[Ability]) -> Ability:
    return game if isinstance(game, kind) else kind()
