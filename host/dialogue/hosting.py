"""The interface between the shared dialogue and a game, and the scene in which the two meet.

A game subclasses `Hosting` and fills in what is abstract. Every other method has a default that suits a simple game.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any, Generic, Literal, TypeVar, overload

from engine.table import IllegalMove
from grammars.grammar import Language, english_with
from grammars.intents import Intent, Slots
from grammars.lines import line
from host.dialogue._script import Script
from host.dialogue.state import GamePlan, OpenQuestion, QuestionKind, State
from host.messages import Listen, Ruling, TimerFired
from host.storage.records import all_records
from host.storage.saved import Game, Record, Sitting

MOST_KNOWN_CARDS = 500  # room for a whole box, while a card that was misheard once drops out in time

G = TypeVar("G", bound=Game)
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

    @property
    def reflexes(self) -> "Reflexes":
        """Of the game in hand, or none at all."""
        return self.hosting if self.game else Reflexes()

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
        shown = (*self.state.memory.known_cards, *(self.hosting.cards_shown(self.game) if self.game else ()))
        return tuple(dict.fromkeys(reversed(shown)))[:MOST_KNOWN_CARDS][::-1]

    @property
    def scoreboard(self) -> Mapping[str, object]:
        game, table = self.sitting.game, self.sitting.table
        who = {"players": game.players, "names": list(table.names), "team_name": table.team, "family": table.family}
        own = self.hosting.scoreboard(game)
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


class Setup(ABC, Generic[G]):
    """From what the table asked for to a new game, in the order that starting.py calls."""

    variants: Collection[str]  # what the `game` slot may be, and the `variant` of a saved game
    restarting: tuple[str, ...] = ()  # details that ask for a new game, when given in the middle of one
    refusable: tuple[str, ...] = ()  # details to forget when `new_game` refuses

    def expanded(self, scene: Scene, intents: list[Intent]) -> list[Intent]:
        """Every game sees each sentence first, and may add what it implies."""
        return intents

    def gathered(self, scene: Scene, plan: GamePlan, intent: Intent) -> GamePlan:
        """Every game sees each intent that joins the plan."""
        return plan

    def adjust(self, scene: Scene, details: Slots) -> bool:
        """Apply details to the game in hand, if they need no new one."""
        return False

    def replanned(self, game: G, changes: GamePlan) -> GamePlan:
        """The plan that would set this game up again, before `changes` are laid over it."""
        return GamePlan(game.variant)

    def implied(self, plan: GamePlan) -> GamePlan:
        """Every game is asked, since a detail that belongs to it alone may choose it."""
        return plan

    def variant(self, scene: Scene, plan: GamePlan) -> str:
        assert plan.game
        return plan.game

    @abstractmethod
    def seats(self, variant: str) -> range:
        """The numbers of players that it takes."""

    def asks_players(self, plan: GamePlan) -> bool:
        return True

    def seated(self, scene: Scene, plan: GamePlan, variant: str, names: Names) -> tuple[GamePlan, Names] | None:
        """The plan and the seats as they will be, or None after asking the table something."""
        return plan, names

    @abstractmethod
    def new_game(self, scene: Scene, plan: GamePlan, variant: str, players: int) -> G:
        """Raises IllegalMove for what the rules forbid. The game may yet be dropped, so this changes nothing."""

    def ask_missing(self, scene: Scene, plan: GamePlan) -> bool:
        """Ask for a detail that is still needed, if there is one."""
        return False

    def prepared(self, scene: Scene, plan: GamePlan, game: G) -> G:
        """The game will now begin."""
        return game

    def host_plays(self, game: G) -> bool:
        """Whether one of its seats is the host's."""
        return False

    def suited(self, players: int) -> list[str]:
        """Keys of `suggestion` lines, for "what can we play?"."""
        return [variant for variant in self.variants if players in self.seats(variant)]


class Reflexes:
    """What a game with a count or a clock does as time passes and the table speaks."""

    def busy(self, scene: Scene) -> bool:
        """A count or a clock is running, so the host starts no talk of its own."""
        return False

    def awaits_words(self, scene: Scene) -> bool:
        """The next sound is for the referee."""
        return False

    def turn_due(self, scene: Scene) -> bool:
        """The players may count for themselves, and the words that follow are for the referee."""
        return False

    def stop_awaiting_words(self, scene: Scene) -> None:
        pass

    def answered(self, scene: Scene, ruling: Ruling) -> None:
        """Words were said at once."""
        raise IllegalMove("other_game" if scene.playing else "no_game")

    def listen(self, scene: Scene, usual: Listen) -> Listen:
        """Add who is expected to speak, and what they may say."""
        return usual

    def upcoming(self, scene: Scene) -> list[str]:
        """Sentences that may soon be wanted at short notice."""
        return []

    def before_intents(self, scene: Scene) -> None:
        """The table has said something that will be acted on."""

    def after_intents(self, scene: Scene, was_busy: bool) -> None:
        pass

    def too_late(self, scene: Scene, intents: Sequence[Intent]) -> bool:
        """The moment's row lets these go without the wake word, but their time has passed."""
        return False

    def unsure(self, scene: Scene, woke: bool) -> bool:
        """The ears are not sure of the words. True where the game has replied."""
        return False

    def not_understood(self, scene: Scene, text: str) -> bool:
        """True where the game has replied."""
        return False

    def remark(self, scene: Scene) -> None:
        """The host is speaking anyway."""

    def hold(self, scene: Scene) -> None:
        """Let nothing start by itself."""

    def set_aside(self, scene: Scene) -> None:
        """Play stops for a break, for the night or for good."""

    def after_undo(self, scene: Scene) -> None:
        pass

    def next_timer(self, scene: Scene) -> tuple[float, str] | None:
        """When `timer_fired` is due, and with which name. It must follow from the state alone."""
        return None

    def timer_fired(self, scene: Scene, fired: TimerFired) -> None:
        pass

    def quiet(self, scene: Scene) -> None:
        """The host has finished speaking."""

    def sound_lost(self, scene: Scene) -> None:
        pass

    def sound_back(self, scene: Scene) -> None:
        scene.cue = True

    def closing(self, scene: Scene) -> None:
        """The program is ending: write into the game whatever must be saved."""


class Hosting(Setup[G], Reflexes):
    """One game, as the dialogue sees it."""

    name: str  # of its rules in rules.toml, and its lines in `lesson`
    saved: type[G]
    phrases: Path | None = None  # its language file, unless that ships in grammars/english/games
    routes: Routes = _NONE  # while it is the game in hand
    moment_routes: Mapping[str, Routes] = _NONE  # tables that a moment's row can name
    any_time: Routes = _NONE  # whichever game is in hand, or none
    lasting_questions: LastingQuestions = _NONE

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

    def scoreboard(self, game: G) -> Mapping[str, object]:
        """Its own fields of the `game_start` and `standing` events."""
        return {}

    def difference(self, scene: Scene, more: G, less: G) -> str:
        """What one undo removes, in words."""
        return line("undone.move")

    def set_present(self, game: G, seat: int, present: bool) -> G:
        raise IllegalMove("other_game")

    def give_turn(self, game: G, seat: int) -> G:
        raise IllegalMove("other_game")

    def away(self, game: G) -> tuple[int, ...]:
        """The seats that are sitting out."""
        return ()

    def say_who_plays(self, scene: Scene, after: Literal["undo", "break", "reseating"]) -> None:
        pass

    def explain(self, scene: Scene) -> bool:
        """Give the reason for the last ruling, if there has been one."""
        return False

    def say_heard(self, scene: Scene) -> bool:
        """Say which words the last ruling went by, if it went by any."""
        return False

    def family_changed(self, scene: Scene) -> None:
        """Family play has been turned on or off in the game in hand."""

    def spokesperson(self, game: G) -> int:
        """The seat that settles it when replies conflict."""
        return 1

    def lesson(self, scene: Scene) -> list[str]:
        """Its steps, each a line `lesson.<name>.<step>`. A step called "practice" is that moment."""
        return []

    def lesson_fields(self, scene: Scene) -> Mapping[str, object]:
        return {}

    def lesson_cut_short(self, scene: Scene) -> None:
        """The table has gone on with the game."""
        if scene.fresh:
            self.opening(scene)

    def rule_fields(self, scene: Scene, number: int | None) -> Mapping[str, object]:
        """What its answers in rules.toml are filled with. Every game is asked; `number` was in the question."""
        return {}

    def record(self, sitting: Sitting) -> Record | None:
        """What is kept of the game as it stands, if anything."""
        assert isinstance(sitting.game, self.saved)
        return None if self.untouched(sitting.game) else Record(sitting.number, sitting.game.variant, sitting.table)

    def as_saved(self, sitting: Sitting) -> Sitting:
        """Without any words that have yet to be played, which may be only table talk."""
        return sitting

    def cards_shown(self, game: G) -> Sequence[str]:
        """Cards of the table's own box that play has confirmed, for the ears to expect from now on."""
        return ()

    def record_lines(self, records: Sequence[Record]) -> list[str]:
        """Its own lines in `tablehost records`."""
        return []


Games = Sequence[Hosting[Any]]


def language_of(games: Games) -> Language:
    return english_with(*(game.phrases for game in games if game.phrases))
