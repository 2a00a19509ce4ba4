"""TEAM3, as the dialogue sees it."""

from collections.abc import Mapping
from typing import Literal

from engine.table import Circles, seats
from engine.team3 import moves
from engine.team3.game import Game
from grammars.speaking.lines import duration, entry, line
from host.dialogue.abilities import Explaining, Lessons, Seating
from host.dialogue.hosting import Hosting, Records, Scene
from host.games.team3 import architect, clock, easing, handlers, history, rounds, standing
from host.games.team3.flow import game_of
from host.games.team3.reflexes import Team3Reflexes
from host.games.team3.setup import Team3Setup
from host.storage.saved import Record, Sitting


class Team3(Team3Setup, Team3Reflexes, Lessons, Seating[Game], Explaining[Game], Records[Game], Hosting[Game]):
    name = "team3"
    saved = Game
    routes = handlers.IN_PLAY
    moment_routes = architect.BY_MOMENT
    any_time = handlers.ANY_TIME
    lasting_questions = {**rounds.LASTING_QUESTIONS, **history.LASTING_QUESTIONS}  # noqa: RUF012

    moment = staticmethod(standing.stage)
    opening = staticmethod(standing.opening)
    cue = staticmethod(standing.cue)
    say_score = staticmethod(standing.say_score)
    outcome = staticmethod(standing.outcome)
    announce = staticmethod(standing.announce)
    explain = staticmethod(standing.explain)
    undo = staticmethod(moves.undo)
    set_present = staticmethod(moves.set_present)
    give_turn = staticmethod(moves.give_turn)
    join = staticmethod(moves.join)
    exchange = staticmethod(moves.exchange)
    welcome = staticmethod(easing.welcome)

    def untouched(self, game: Game) -> bool:
        return not (game.rounds or game.attempt)

    def scoreboard(self, game: Game) -> Mapping[str, object]:
        return {
            "stars": game.stars,
            "teams": [list(members) for members in game.teams],
            "roles": [] if game.over else [dict(game.roles(number)) for number in seats(len(game.teams))],
            "scores": list(game.scores),
            "wins_at": game.wins_at,
            "failures": game.failures,
            "loses_at": game.loses_at,
            "build_times": [round(one.build_time) for one in game.rounds if one.build_time and not game.rules.race],
        }

    def difference(self, scene: Scene, more: Game, less: Game) -> str:
        if len(more.amendments) > len(less.amendments) and more.rounds[len(less.rounds) :] == ():
            note = more.amendments[-1]
            return line("undone.round_mending", number=note.index + 1) if note.played else line("undone.score")
        if more.attempt and less.attempt:
            return line("undone.step")
        ending = "attempt" if more.attempt else "success" if more.rounds[-1].team else "failure"
        return line(f"undone.{ending}", round=len(more.rounds))

    def away(self, game: Game) -> tuple[int, ...]:
        return game.away

    def circles(self, game: Game) -> Circles:
        return game.teams

    def is_small_step(self, game: Game) -> bool:
        return game.attempt is not None and game.attempt.step > 1

    def is_taught_by_playing(self, scene: Scene) -> bool:
        return game_of(scene).rules.described

    def say_who_plays(self, scene: Scene, after: Literal["undo", "break", "reseating"]) -> None:
        game = game_of(scene)
        if game.attempt is None or not (after == "undo" or game.rules.described):
            standing.call_roles(scene)

    def lesson(self, scene: Scene) -> list[str]:
        game = game_of(scene)
        steps = entry(f"lesson.steps.{game.variant if game.rules.race or game.rules.described else 'team3'}")
        return ["bricks" if step == "pieces" and game.cards else step for step in steps]

    def family_changed(self, scene: Scene) -> None:
        if game_of(scene).timed:
            scene.say("team3.family_time", length=duration(clock.round_seconds(scene)))

    def lesson_fields(self, scene: Scene) -> Mapping[str, object]:
        stars = line("team3.stars", stars=game_of(scene).stars)
        return {"length": duration(clock.round_seconds(scene)), "stars": stars}

    def rule_fields(self, scene: Scene, number: int | None) -> Mapping[str, object]:
        target = standing.target(scene.game) if isinstance(scene.game, Game) else line("rules.target")
        return {"target": target, "round_length": duration(clock.round_seconds(scene))}

    def record(self, sitting: Sitting) -> Record | None:
        game = sitting.game
        assert isinstance(game, Game)
        if not game.rounds:
            return None
        times = [played.record_time for played in game.rounds if played.record_time and not game.rules.race]
        return Record(
            sitting.number,
            game.variant,
            sitting.table,
            result=None
            if game.rules.race or any(game.corrections) or not game.over
            else "won"
            if game.winner
            else "lost",
            fastest_build=min(times, default=None),
            stars=game.stars if game.rules.has_stars else None,
        )
