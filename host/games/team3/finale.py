"""The end of a game: something true about everyone, and what to play next."""

from engine.table import seats
from engine.team3.game import Game, Round
from engine.team3.variants import MOST_STARS
from grammars.speaking.lines import duration
from host.dialogue.hosting import Scene
from host.dialogue.naming import player
from host.games.team3.flow import flow_of, game_of, set_flow


def credit_everyone(scene: Scene) -> None:
    """Each player is named once, for the best thing that they did."""
    game = game_of(scene)
    rounds = [played for played in game.rounds if played.crews]
    if flow_of(scene).credited or not (rounds and scene.state.settings.remarks):
        return
    set_flow(scene, credited=True)
    won = [played for played in rounds if played.team]
    timed = [played for played in won if played.build_time and not game.rules.race]
    fastest = min(timed, key=lambda played: played.build_time or 0) if len(timed) > 1 else None
    deeds = {
        "fastest": _holders(game, [fastest] if fastest else [], "builder"),
        **{role: _holders(game, won, role) for role in ("builder", "supervisor", "architect")},
        "played": {seat for played in rounds for crew in played.crews for seat in crew},
        "watched": set(seats(game.players)),
    }
    named: set[int] = set()
    for key, who in deeds.items():
        if who - named:
            time = duration(fastest.build_time or 0) if fastest else ""
            scene.say(f"team3.credit_{key}", who=player(scene, *sorted(who - named)), time=time)
        named |= who


def _holders(game: Game, won: list[Round], role: str) -> set[int]:
    crews = (zip(game.rules.roles, played.crews[(played.team or 1) - 1], strict=True) for played in won)
    return {seat for crew in crews for held, seat in crew if held.endswith(role)}


def offer_next(scene: Scene) -> None:
    game = game_of(scene)
    has_stars = game.rules.has_stars and not (game.stopped or game.rules.race)
    if has_stars and game.winner and game.stars < MOST_STARS:
        scene.say("team3.next_harder", stars=game.stars + 1)
    elif has_stars and not game.winner and game.stars > 1:
        scene.say("team3.next_easier", stars=game.stars - 1)
    else:
        scene.say("team3.next_again")
