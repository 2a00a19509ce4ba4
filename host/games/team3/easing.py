"""What a real table asks for: another Builder or a fixed one, more time or no clock, and room for a latecomer."""

from dataclasses import replace

from engine.table import require
from engine.team3 import moves
from engine.team3.game import Game
from grammars import slots
from grammars.intents import Intent
from grammars.speaking.lines import duration, line
from host.dialogue.hosting import Names, Scene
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


def welcome(scene: Scene) -> None:
    game = game_of(scene)
    scene.update(with_fixed_roles(scene, game, scene.sitting.table.names))
    who = player(scene, game.players)
    if game.rules.race:
        number = next(number for number, members in enumerate(game.teams, 1) if game.players in members)
        scene.say("team3.joined_team", player=who, team=team(scene, number))
    else:
        scene.say("team3.joined", player=who, last=player(scene, game.teams[0][-2]))
    standing.call_roles(scene)


def with_fixed_roles(scene: Scene, game: Game, names: Names) -> Game:
    for name, role in scene.household.fixed_roles:
        game = moves.fix_role(game, names.index(name) + 1, role) if name in names else game
    return game


def fix_role(scene: Scene, intent: Intent[slots.Role]) -> None:
    """By name it holds in later games too."""
    who, role = intent.slots["who"][0], intent.slots["role"]
    is_on = _is_on(scene) and (isinstance(who, int) or bool(find(who, scene.sitting.table.names)))
    require(is_on or isinstance(who, str), "no_table")
    seat = seat_of(scene, who) if is_on else 0
    name = scene.sitting.table.names[seat - 1] if is_on else str(who)
    others = tuple(one for one in scene.household.fixed_roles if one[0] != name and one[1] != role)
    scene.set_household(fixed_roles=others + ((name, role),) * bool(name))
    scene.say("household.fixed_role", name=name or player(scene, seat), role=line(f"role.{role}"))
    if is_on:
        _change_roles(scene, moves.fix_role(game_of(scene), seat, role))


def free_roles(scene: Scene, intent: Intent[slots.Who]) -> None:
    named = [str(who) for who in intent.slots.get("who", ())]
    kept = tuple(one for one in scene.household.fixed_roles if named and not find(one[0], named))
    scene.set_household(fixed_roles=kept)
    scene.say("team3.roles_freed")
    if _is_on(scene):
        _change_roles(scene, with_fixed_roles(scene, replace(game_of(scene), fixed=()), scene.sitting.table.names))


def _is_on(scene: Scene) -> bool:
    return scene.playing and isinstance(scene.game, Game)


def _change_roles(scene: Scene, game: Game) -> None:
    require(not game.attempt, "round_under_way")
    scene.update(game)
    standing.call_roles(scene)
