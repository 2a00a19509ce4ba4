"""What a real table asks for: another Builder, more time or no clock, and room for a latecomer."""

from dataclasses import replace

from engine.table import require
from engine.team3 import moves
from grammars import slots
from grammars.intents import Intent
from grammars.speaking.lines import duration
from host.dialogue import players
from host.dialogue.hosting import Scene
from host.dialogue.naming import find, player, seat_of
from host.games.team3 import clock, standing
from host.games.team3.flow import game_of
from host.games.team3.teams import team

SOME_TIME = 60  # seconds, where no length is named


def give_role(scene: Scene, intent: Intent[slots.Role]) -> None:
    require(scene.playing, "game_over")
    scene.update(moves.give_role(game_of(scene), seat_of(scene, intent.slots["who"][0]), intent.slots["role"]))
    standing.call_roles(scene)


def add_time(scene: Scene, intent: Intent[slots.Length]) -> None:
    named = 60 * intent.slots.get("minutes", 0) + intent.slots.get("seconds", 0)
    given = intent.slots.keys() & {"minutes", "seconds"}
    scene.update(moves.add_time(game_of(scene), named if given else SOME_TIME))
    game = game_of(scene)
    if game.attempt:
        scene.say("team3.time_added", left=duration(game.attempt.left))
    else:
        scene.say("team3.longer_round", length=duration(clock.round_seconds(scene) + game.easing.extra))


def set_pace(scene: Scene, intent: Intent[slots.Pace]) -> None:
    scene.update(moves.set_pace(game_of(scene), intent.slots["pace"]))
    scene.say(f"team3.{intent.slots['pace']}")
    scene.say("team3.say_resume" if game_of(scene).attempt else "team3.say_ready")


def join(scene: Scene, intent: Intent[slots.Name]) -> None:
    """Between rounds a latecomer takes the last seat, and the targets stay."""
    game, table, name = game_of(scene), scene.sitting.table, intent.slots.get("name", "")
    if find(name, table.names) or game.players == game.rules.most_players:
        players.reseat_later(scene, intent)
        return
    joined, table = moves.join(game), replace(table, names=(*table.names, name))
    scene.set(sitting=replace(scene.sitting, game=joined, table=table))
    scene.set_flow(undone=(), just_undid=False)
    scene.remember(table=table)
    who = player(scene, joined.players)
    if game.rules.race:
        number = next(number for number, members in enumerate(joined.teams, 1) if joined.players in members)
        scene.say("team3.joined_team", player=who, team=team(scene, number))
    else:
        scene.say("team3.joined", player=who, last=player(scene, game.players))
    standing.call_roles(scene)
