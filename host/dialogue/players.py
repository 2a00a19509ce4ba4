"""Who is at the table: names, joining, leaving, swapping seats, and sitting out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from engine.table import require
from grammars import slots
from grammars.intents import Intent
from grammars.parsing.names import closest_name
from host.dialogue.abilities import Seating
from host.dialogue.hosting import Names, Scene
from host.dialogue.naming import find, player, seat_among, seat_of
from host.dialogue.state import GamePlan
from host.storage.saved import Game

LEAST_LIKE_WHEN_SPELT = 0.3  # a name is spelt out because it was badly misheard


def reseat(scene: Scene, intent: Intent) -> None:
    """Join, leave or swap, as part of a plan for the next game."""
    plan = scene.state.plan or GamePlan()
    names = plan.names if plan.names is not None else scene.state.memory.table.names
    scene.set(plan=replace(plan, names=_reseated(names, intent)))


def reseat_later(scene: Scene, intent: Intent) -> None:
    """In mid-game, whoever leaves sits out, and other changes wait for the next game."""
    table = scene.state.memory.table
    away = [scene.sitting.table.names[seat - 1] for seat in scene.able(Seating).away(scene.sitting.game)]
    if intent.name == "join" and find(intent.slots.get("name", ""), away):
        bring_back(scene, Intent("player_back", {"who": (intent.slots["name"],)}))
        return
    if intent.name == "leave":
        skip(scene, intent)
        if any(isinstance(who, int) for who in intent.slots["who"]) and table.names != scene.sitting.table.names:
            return  # the seats of the next game are already numbered differently
    else:
        scene.say("players.next_game")
    scene.remember(table=replace(table, names=_reseated(table.names, intent)))


def _reseated(names: tuple[str, ...], intent: Intent[slots.Naming]) -> tuple[str, ...]:
    require(names, "no_last_table")
    if intent.name == "join":
        name = intent.slots.get("name", "")
        require(not name or name not in names, "already_playing")
        return (*names, name)
    seats = [seat_among(names, who) for who in intent.slots["who"]]
    if intent.name == "leave":
        return tuple(name for seat, name in enumerate(names, 1) if seat not in seats)
    order = {seats[0]: seats[1], seats[1]: seats[0]}
    return tuple(names[order.get(seat, seat) - 1] for seat in range(1, len(names) + 1))


def name_player(scene: Scene, intent: Intent[slots.Naming]) -> None:
    require(intent.slots["who"] != (0,), "which_seat")
    _rename(scene, seat_among(_names_in_use(scene), intent.slots["who"][0]), intent.slots["name"])


def spell_name(scene: Scene, intent: Intent[slots.Naming]) -> None:
    """Unless its bearer is named, the name replaces the one that sounds most like it."""
    names, name = _names_in_use(scene), intent.slots["name"]
    who = intent.slots["who"][0] if "who" in intent.slots else closest_name(name, names, LEAST_LIKE_WHEN_SPELT)
    if who is None:
        scene.say("players.whose_name", name=name)
    else:
        _rename(scene, seat_among(names, who), name)


def _names_in_use(scene: Scene) -> Names:
    planned = scene.state.plan.names if scene.state.plan else None
    names = planned or (scene.sitting.table if scene.playing else scene.state.memory.table).names
    require(names, "no_table")
    return names


def _rename(scene: Scene, seat: int, name: str) -> None:
    plan = scene.state.plan
    names = tuple(name if at == seat else old for at, old in enumerate(_names_in_use(scene), 1))
    if scene.playing and not (plan and plan.names):
        scene.set_table(replace(scene.sitting.table, names=names))
    else:
        scene.set(plan=replace(plan or GamePlan(), names=names))
    if not scene.playing:
        scene.remember(table=replace(scene.state.memory.table, names=names))
    scene.say("players.seat_named", seat=seat, name=name)


def skip(scene: Scene, intent: Intent) -> None:
    seats = _change(scene, intent, partial(scene.able(Seating).set_present, present=False))
    scene.say("players.skipped", player=player(scene, *seats))
    scene.able(Seating).say_who_plays(scene, "reseating")


def bring_back(scene: Scene, intent: Intent) -> None:
    seats = _change(scene, intent, partial(scene.able(Seating).set_present, present=True))
    scene.say("players.back", player=player(scene, *seats))
    table = scene.sitting.table
    if len(scene.state.memory.table.names) < len(table.names):
        scene.remember(table=table)
    scene.able(Seating).say_who_plays(scene, "reseating")


def give_turn(scene: Scene, intent: Intent) -> None:
    _change(scene, intent, scene.able(Seating).give_turn)
    scene.able(Seating).say_who_plays(scene, "reseating")


def _change(scene: Scene, intent: Intent[slots.Who], move: Callable[[Game, int], Game]) -> list[int]:
    game = scene.sitting.game
    require(not game.over, "game_over")
    seats = [seat_of(scene, who) for who in intent.slots["who"]]
    for seat in seats:
        game = move(game, seat)
    scene.update(game)
    return seats
