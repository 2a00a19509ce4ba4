"""Who sits where in Connec'Team: newcomers, chosen partners, and the two teams."""

from dataclasses import replace
from typing import Literal

from engine.connecteam import moves
from engine.connecteam.variants import has_help_cards
from engine.table import require
from grammars import slots
from grammars.intents import Intent
from host.dialogue.hosting import Scene
from host.dialogue.naming import player, seat_of
from host.games.connecteam import draft, standing
from host.games.connecteam.flow import game_of, set_flow


def say_who_plays(scene: Scene, after: Literal["undo", "break", "reseating"]) -> None:
    """With no pile in hand, the cue names the pair."""
    game = game_of(scene)
    if after == "break":
        set_flow(scene, held=False)
        if game.pile:
            scene.say("connecteam.turn", players=player(scene, *game.pair, *filter(None, [game.helper])))
    elif after == "reseating" and draft.is_on(scene):
        draft.settle(scene)
    elif after == "reseating" and (game.pile or game.piles is None):
        scene.say("connecteam.turn", players=player(scene, *game.pair))
    else:
        scene.cue = True


def welcome(scene: Scene) -> None:
    game = game_of(scene)
    team = next(number for number, circle in enumerate(game.circles, 1) if game.players in circle)
    key = (
        "joined_team"
        if game.rules.teams > 1
        else "joined_help"
        if has_help_cards(game.rules, game.players)
        else "joined"
    )
    scene.say(f"connecteam.{key}", player=player(scene, game.players), team=standing.team_name(team))
    if game.piles is not None or draft.is_on(scene):
        say_who_plays(scene, "reseating")


def pair_up(scene: Scene, intent: Intent[slots.Who]) -> None:
    require(scene.playing, "game_over")
    scene.update(moves.pair_up(game_of(scene), *(seat_of(scene, who) for who in intent.slots["who"][:2])))
    say_who_plays(scene, "reseating")


def set_lineup(scene: Scene, intent: Intent[slots.Lineup]) -> None:
    game, lineup = game_of(scene), intent.slots["lineup"]
    require(game.rules.teams == lineup.count("/") + 1 == 2, "not_a_race")
    require(not game.turns, "teams_fixed")
    sides = (lineup[: lineup.index("/")], lineup[lineup.index("/") + 1 :])
    circles = tuple(tuple(seat_of(scene, who) for who in side) for side in sides)
    if circles != game.circles:
        scene.update(replace(game, seating=circles, active=circles[0][0]))
        standing.say_teams(scene)
        scene.cue = True
