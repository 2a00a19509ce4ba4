"""What a game may do beyond `Hosting`. It inherits each ability that it has, and overrides what it needs.

Each does nothing by default. The dialogue reaches one through `scene.able`, so a game without it is never asked.
"""

from collections.abc import Mapping, Sequence
from typing import Generic, Literal

from engine.table import Circles, IllegalMove, seats
from grammars.intents import Intent
from grammars.slots import Details
from grammars.speaking.lines import line
from host.dialogue.hosting import G, Names, Scene
from host.dialogue.state import GamePlan
from host.messages import Heard, Listen, Ruling, TimerFired


class Planning(Generic[G]):
    """Reading what the table asks for. Every game with this is asked, whichever is chosen."""

    restarting: tuple[str, ...] = ()  # details that ask for a new game, when given in the middle of one

    def expanded(self, scene: Scene, intents: list[Intent]) -> list[Intent]:
        """Every game sees each sentence first, and may add what it implies."""
        return intents

    def gathered(self, scene: Scene, plan: GamePlan, intent: Intent) -> GamePlan:
        """Every game sees each intent that joins the plan."""
        return plan

    def implied(self, plan: GamePlan) -> GamePlan:
        """Every game is asked, since a detail that belongs to it alone may choose it."""
        return plan

    def adjust(self, scene: Scene, details: Details) -> bool:
        """Apply details to the game in hand, if they need no new one."""
        return False

    def replanned(self, game: G, changes: GamePlan) -> GamePlan:
        """The plan that would set this game up again, before `changes` are laid over it."""
        return GamePlan(game.variant)

    def next_time(self, game: G) -> GamePlan:
        """What the table is likely to want on another evening."""
        return self.replanned(game, GamePlan())

    def variant(self, scene: Scene, plan: GamePlan) -> str:
        assert plan.game
        return plan.game

    def suited(self, players: int) -> list[str] | None:
        """Keys of `suggestion` lines, for "what can we play?". By default, its variants that have seats for them."""
        return None


class SettingUp(Generic[G]):
    """Questions and last steps before a game begins, in the order that starting.py calls them."""

    refusable: tuple[str, ...] = ()  # details to forget when `new_game` refuses

    def asks_players(self, plan: GamePlan) -> bool:
        return True

    def head_counts(self, plan: GamePlan, possible: range) -> range:
        """How many people can take those seats, some of which the host may fill."""
        return possible

    def seated(self, scene: Scene, plan: GamePlan, variant: str, names: Names) -> tuple[GamePlan, Names] | None:
        """The plan and the seats as they will be, or None after asking the table something."""
        return plan, names

    def ask_missing(self, scene: Scene, plan: GamePlan) -> bool:
        """Ask for a detail that is still needed, if there is one."""
        return False

    def prepared(self, scene: Scene, plan: GamePlan, game: G) -> G:
        """The game will now begin."""
        return game

    def host_seat(self, game: G) -> int:
        """The seat that the host plays in, or 0."""
        return 0


class Clock:
    """A count or a clock that runs by itself."""

    def busy(self, scene: Scene) -> bool:
        """A count or a clock is running, so the host starts no talk of its own."""
        return False

    def next_timer(self, scene: Scene) -> tuple[float, str] | None:
        """When `timer_fired` is due, and with which name. It must follow from the state alone."""
        return None

    def timer_fired(self, scene: Scene, fired: TimerFired) -> None:
        pass

    def quiet(self, scene: Scene) -> None:
        """The host has finished speaking."""

    def hold(self, scene: Scene) -> None:
        """Let nothing start by itself."""

    def set_aside(self, scene: Scene) -> None:
        """Play stops for a break, for the night or for good."""

    def sound_lost(self, scene: Scene) -> None:
        pass

    def sound_back(self, scene: Scene) -> None:
        scene.cue = True

    def closing(self, scene: Scene) -> None:
        """The program is ending: write into the game whatever must be saved."""


class Refereeing:
    """Words that are said at once."""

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


class Listening:
    """What to expect from the ears, and what to do around an utterance."""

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

    def sifted(self, scene: Scene, said: Heard, intents: list[Intent]) -> list[Intent]:
        """Without what the grammar has read into the words, and the game knows better than to believe."""
        return intents

    def too_late(self, scene: Scene, intents: Sequence[Intent]) -> bool:
        """The moment's row lets these go without the wake word, but their time has passed."""
        return False

    def unsure(self, scene: Scene, intents: Sequence[Intent]) -> bool:
        """The ears are not sure that they heard these. True where the game has replied."""
        return False

    def not_understood(self, scene: Scene, text: str) -> bool:
        """True where the game has replied."""
        return False


class Lessons:
    """Teaching the game."""

    def lesson(self, scene: Scene) -> list[str]:
        """Its steps, each a line `lesson.<name>.<step>`. A step called "practice" is that moment."""
        return []

    def is_taught_by_playing(self, scene: Scene) -> bool:
        """Then the lesson is not offered."""
        return False

    def lesson_fields(self, scene: Scene) -> Mapping[str, object]:
        return {}

    def lesson_cut_short(self, scene: Scene) -> None:
        """The table has gone on with the game."""
        if scene.fresh:
            scene.hosting.opening(scene)


class Seating(Generic[G]):
    """Who plays, and changes to that in mid-game."""

    def set_present(self, game: G, seat: int, present: bool) -> G:
        raise IllegalMove("other_game")

    def give_turn(self, game: G, seat: int) -> G:
        raise IllegalMove("other_game")

    def join(self, game: G) -> G:
        """One more player, in the last seat."""
        raise IllegalMove("table_full")

    def exchange(self, game: G, one: int, other: int) -> G:
        raise IllegalMove("game_under_way")

    def circles(self, game: G) -> Circles:
        return (seats(game.players),)

    def welcome(self, scene: Scene) -> None:
        """Tell the newcomer what they need."""

    def away(self, game: G) -> tuple[int, ...]:
        """The seats that are sitting out."""
        return ()

    def say_who_plays(self, scene: Scene, after: Literal["undo", "break", "reseating"]) -> None:
        pass

    def spokesperson(self, game: G) -> int:
        """The seat that settles it when replies conflict."""
        return 1

    def family_changed(self, scene: Scene) -> None:
        """Family play has been turned on or off in the game in hand."""


class Explaining(Generic[G]):
    """Saying why, and what an undo removed."""

    def explain(self, scene: Scene) -> bool:
        """Give the reason for the last ruling, if there has been one."""
        return False

    def say_heard(self, scene: Scene) -> bool:
        """Say which words the last ruling went by, if it went by any."""
        return False

    def difference(self, scene: Scene, more: G, less: G) -> str:
        """What one undo removes, in words."""
        return line("undone.move")

    def is_small_step(self, game: G) -> bool:
        """What an undo would remove now has no bearing on the score, so it needs no check and no recap."""
        return False

    def after_undo(self, scene: Scene) -> None:
        pass

    def rule_fields(self, scene: Scene, number: int | None) -> Mapping[str, object]:
        """What its answers in rules.toml are filled with. Every game is asked; `number` was in the question."""
        return {}

    def remark(self, scene: Scene) -> None:
        """The host is speaking anyway."""
