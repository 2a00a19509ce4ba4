"""One step in the making: the state so far, and the outputs gathered."""

import random
from collections import deque
from dataclasses import replace
from typing import Any, TypeVar

from engine.table import IllegalMove
from grammars.intents import Intent
from grammars.language import Language
from grammars.speaking.lines import as_sentences, line, shortens
from host.dialogue.state import SharedFlow, State
from host.messages import Event, Output, Play, Say, Sound
from host.storage.saved import Game, Household, Sitting, Table

G = TypeVar("G")


class Script:
    def __init__(self, state: State, now: float, language: Language) -> None:
        self.language = language
        self.state = state
        self.now = now
        self.began = now  # when the utterance in hand did
        self.words = ""  # that utterance's
        self.outputs: list[Output] = []
        self.queue: deque[Intent] = deque()
        self.cue = False  # end by telling the table what comes next
        self.passing = False  # nothing said in this step is worth repeating

    # The state.

    def set(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)

    @property
    def flow(self) -> SharedFlow:
        return self.state.flow

    def set_flow(self, **changes: Any) -> None:
        self.set(flow=replace(self.flow, **changes))

    def set_own(self, own: object) -> None:
        """Keep a game's own passing state, which `flow.of(its type)` gives back."""
        self.set_flow(own=(own, *(other for other in self.flow.own if type(other) is not type(own))))

    def set_settings(self, **changes: Any) -> None:
        self.set(settings=replace(self.state.settings, **changes))

    def remember(self, **changes: Any) -> None:
        self.set(memory=replace(self.state.memory, **changes))

    @property
    def sitting(self) -> Sitting:
        if self.state.sitting is None:
            raise IllegalMove("no_game")
        return self.state.sitting

    @property
    def game(self) -> Game | None:
        return self.state.sitting.game if self.state.sitting else None

    def game_as(self, kind: type[G]) -> G:
        assert isinstance(self.game, kind)
        return self.game

    @property
    def playing(self) -> bool:
        return self.game is not None and not self.game.over

    def update(self, game: Game) -> None:
        """Make a move. What was undone before it can no longer be redone."""
        if game != self.game:
            self.set(sitting=replace(self.sitting, game=game), plan=None, played_at=self.now)
            self.set_flow(undone=(), just_undid=False)

    def set_table(self, table: Table) -> None:
        """For the game in hand, and for the next. One person's game with the host leaves the household as it is."""
        self.set(sitting=replace(self.sitting, table=table))
        last = self.state.memory.table
        if not table.is_solo:
            order = {name: at for at, name in enumerate(last.names)} if set(table.people) <= set(last.names) else {}
            names = (
                tuple(sorted(table.people, key=lambda name: order.get(name, 0))) if all(last.names) else table.people
            )
            self.remember(table=Table(names, table.team, table.race_teams, last.family))

    @property
    def household(self) -> Household:
        return self.state.memory.household

    def set_household(self, **changes: Any) -> None:
        self.remember(household=replace(self.household, **changes))

    def chance(self, *purpose: object) -> random.Random:
        """The same seed and purpose give the same draw, whatever was said before."""
        return random.Random(repr((self.state.seed, *purpose)))

    # The outputs.

    def has_heard(self, key: str) -> bool:
        """Whether the line's short form will do."""
        return (
            not shortens(key, self.language)
            or key in self.state.memory.explained
            or self.state.settings.explanations == "brief"
        )

    def preview(self, key: str, /, **fields: object) -> str:
        """The line as it would be said next."""
        turn = self.state.times_said.get(key, 0)
        return as_sentences(
            line(
                key,
                language=self.language,
                turn=turn,
                heard=self.has_heard(key),
                wake=self.state.settings.wake_word,
                **fields,
            )
        )

    def say(self, key: str, /, **fields: object) -> None:
        if text := self._use(key, fields):
            self.outputs.append(Say(text))

    def aside(self, key: str, /, **fields: object) -> None:
        """Say something that "repeat" will look past."""
        self.passing = True
        self.say(key, **fields)

    def play(self, sound: Sound, *, urgent: bool = False) -> None:
        self.outputs.append(Play(sound, urgent))

    def emit(self, name: str, /, **fields: object) -> None:
        self.outputs.append(Event(name, fields))

    def _use(self, key: str, fields: dict[str, object]) -> str:
        text = self.preview(key, **fields)
        self.set(times_said={**self.state.times_said, key: self.state.times_said.get(key, 0) + 1})
        if shortens(key, self.language) and key not in self.state.memory.explained:
            self.remember(explained=(*self.state.memory.explained, key))
        return text
