"""The dialogue as released, when it knew the two games by itself and kept their passing state in one record."""

from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from typing import Any, Protocol, cast

from engine.connecteam.game import Game as ConnecTeam
from engine.team3.game import Game as Team3
from grammars.intents import Intent
from host.dialogue import hosting, moments, teaching
from host.dialogue import step as stepping
from host.dialogue.state import OpenQuestion, QuestionKind, SharedFlow, State
from host.games import GAMES
from host.games.connecteam import answers, verdicts
from host.games.connecteam.flow import ConnecTeamFlow
from host.games.team3.flow import Clock, Team3Flow
from host.messages import Input, Output
from host.storage.saved import Game

_OWNERS = {name: kind for kind in (ConnecTeamFlow, Team3Flow) for name in vars(kind())}


class Scene(hosting.Scene):
    def __init__(self, state: State, now: float) -> None:
        super().__init__(state, now, GAMES)

    @property
    def connecteam(self) -> ConnecTeam:
        return self.game_as(ConnecTeam)

    @property
    def team3(self) -> Team3:
        return self.game_as(Team3)

    def set_flow(self, **changes: Any) -> None:
        for name in changes.keys() & _OWNERS.keys():
            own: Any = self.flow.of(_OWNERS[name])
            self.set_own(replace(own, **{name: changes.pop(name)}))
        super().set_flow(**changes)

    def ask(self, query: QuestionKind[Any, Any], key: str, /, about: object = None, **fields: object) -> None:
        super().ask(query, key, about, **fields)


def Ask(query: QuestionKind[Any, Any], prompt: str, about: object = None, times: int = 0) -> OpenQuestion:
    return OpenQuestion(query, prompt, about, times)


def Flow(
    briefed: bool = True,
    lesson: int | None = None,
    counting: bool = False,
    counted: bool = False,
    held: bool = False,
    mishearings: int = 0,
    overrulings: int = 0,
    warned: bool = False,
    announced: Mapping[str, object] | None = None,
    undone: tuple[Game, ...] = (),
    just_undid: bool = False,
    clock: Clock | None = None,
    timed_out_at: float | None = None,
    sound_lost_at: float | None = None,
    on_break: bool = False,
) -> SharedFlow:
    own = (
        ConnecTeamFlow(briefed, counting, counted, held, mishearings, overrulings, warned),
        Team3Flow(clock, timed_out_at, sound_lost_at),
    )
    return SharedFlow(lesson, announced, undone, just_undid, on_break, tuple(one for one in own if one != type(one)()))


def flow_field(flow: SharedFlow, name: str) -> object:
    return getattr(flow.of(_OWNERS[name]), name)


def step(state: State, given: Input, now: float) -> tuple[State, list[Output]]:
    return stepping.step(state, given, now, GAMES)


def closing(state: State, now: float) -> State:
    return stepping.closing(state, now, GAMES)


def upcoming(state: State) -> list[str]:
    return stepping.upcoming(state, GAMES)


def next_timer(state: State) -> tuple[float, str] | None:
    return moments.next_timer(state, GAMES)


def next_step(scene: Scene, intent: Intent) -> None:
    (answers.count if teaching.practising(scene) and intent.name != "next" else teaching.go_on)(scene)


def give(scene: Scene, call: verdicts.PendingVerdict) -> None:
    verdicts.give(scene, call)


class Standing(Protocol):
    def stage(self, scene: Scene) -> str: ...
    def opening(self, scene: Scene) -> None: ...
    def cue(self, scene: Scene) -> None: ...
    def say_score(self, scene: Scene) -> None: ...
    def outcome(self, scene: Scene) -> Mapping[str, object]: ...
    def announce(self, scene: Scene) -> None: ...


def hosting_of(variant: str) -> hosting.Hosting[Any]:
    return next(game for game in GAMES if variant in game.variants)


def family(game: Game) -> str:
    return hosting_of(game.variant).name


def standing(game: Game) -> Standing:
    return cast(Standing, import_module(f"host.games.{family(game)}.standing"))


def undo(game: Game) -> Game:
    return cast(Game, hosting_of(game.variant).undo(game))


def set_present(game: Game, seat: int, present: bool) -> Game:
    return cast(Game, hosting_of(game.variant).set_present(game, seat, present))


def give_turn(game: Game, seat: int) -> Game:
    return cast(Game, hosting_of(game.variant).give_turn(game, seat))
