"""Who is at the table: names, joining, leaving, swapping seats, and sitting out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from engine.table import IllegalMove, require
from grammars import slots
from grammars.intents import Intent
from grammars.parsing.names import closest_name
from host.dialogue import family_play
from host.dialogue.abilities import Seating
from host.dialogue.hosting import Names, Scene
from host.dialogue.naming import find, player, seat_among, seat_of
from host.dialogue.state import GamePlan
from host.storage.saved import Game

LEAST_LIKE_WHEN_SPELT = 0.3  # a name is spelt out because it was badly misheard
SHUFFLES = 40


def reseat(scene: Scene, intent: Intent) -> None:
    """Join, leave or swap, as part of a plan for the next game."""
    plan = scene.state.plan or GamePlan()
    names = plan.names if plan.names is not None else _people(scene)
    scene.set(plan=replace(plan, names=_reseated(scene, names, intent)))


def can_start_afresh(scene: Scene, intent: Intent) -> bool:
    """Whether a game in which nothing has been played could be set up again with this change."""
    count = len(_people(scene)) + (intent.name == "join") - len(intent.slots.get("who", ())) * (intent.name == "leave")
    return intent.name != "leave" or count + bool(scene.sitting.table.host) in scene.hosting.seats(
        scene.sitting.game.variant
    )


def _people(scene: Scene) -> Names:
    return (scene.sitting.table if scene.playing else scene.state.memory.table).people


def join(scene: Scene, intent: Intent) -> None:
    """Between turns. A game that has no room leaves it to the next."""
    table, name, seating = scene.sitting.table, intent.slots.get("name", ""), scene.able(Seating)
    if seat := find(name, table.names):
        require(seat in (*seating.away(scene.sitting.game), *table.left), "already_playing")
        bring_back(scene, Intent("player_back", {"who": (seat,)}))
        return
    try:
        game = seating.join(scene.sitting.game)
    except IllegalMove as refusal:
        if refusal.reason != "table_full":
            raise
        expected = scene.state.memory.table
        scene.remember(table=replace(expected, names=_reseated(scene, expected.names, intent)))
        scene.say("players.next_game")
        return
    table = replace(table, names=(*table.names, name))
    scene.set(sitting=replace(scene.sitting, game=game, table=table))
    scene.set_table(table)
    scene.set_flow(undone=(), just_undid=False)
    seating.welcome(scene)
    family_play.notice_children(scene, (name,))


def leave(scene: Scene, intent: Intent[slots.Who]) -> None:
    """They sit out for the rest of this game, and are not expected at the next."""
    seats = [seat_of(scene, who) for who in intent.slots["who"]]
    try:
        skip(scene, intent)
    except IllegalMove as refusal:
        if refusal.reason not in ("too_few_left", "round_under_way"):
            raise
        scene.say(f"players.leaving_{refusal.reason}", player=player(scene, *seats))
    scene.set_table(replace(scene.sitting.table, left=tuple(sorted({*scene.sitting.table.left, *seats}))))


def swap_seats(scene: Scene, intent: Intent[slots.Who]) -> None:
    one, other = (seat_of(scene, who) for who in intent.slots["who"][:2])
    scene.update(scene.able(Seating).exchange(scene.sitting.game, one, other))
    names, expected = scene.sitting.table.names, scene.state.memory.table
    moved = {names[one - 1]: names[other - 1], names[other - 1]: names[one - 1]}
    if all(name and name in expected.names for name in moved):
        scene.remember(table=replace(expected, names=tuple(moved.get(name, name) for name in expected.names)))
    scene.say("players.swapped", player=player(scene, one, other))
    scene.able(Seating).say_who_plays(scene, "reseating")


def shuffle(scene: Scene, _: Intent) -> None:
    """Within each team, so that the scores stay with those who earned them."""
    game, seating = scene.sitting.game, scene.able(Seating)
    for team in range(len(seating.circles(game))):
        for place, seat in enumerate(_shuffled(scene, seating.circles(game)[team])):
            game = seating.exchange(game, seating.circles(game)[team][place], seat)
    scene.update(game)
    for circle in seating.circles(game):
        present = [player(scene, seat) for seat in circle if seat not in seating.away(game)]
        scene.say("players.new_order", names=present)
    seating.say_who_plays(scene, "reseating")


def _shuffled(scene: Scene, circle: Sequence[int]) -> list[int]:
    """Of a few tries, the one that keeps the fewest neighbours."""

    def neighbours(order: Sequence[int]) -> set[tuple[int, int]]:
        return set(zip(order, (*order[1:], order[0]), strict=True))

    def kept(order: Sequence[int]) -> tuple[int, int]:
        turned = {pair[::-1] for pair in neighbours(circle)}
        return len(neighbours(order) & neighbours(circle)), len(neighbours(order) & turned)

    chance = scene.chance("shuffle", tuple(circle), scene.state.times_said.get("players.new_order"))
    return min((chance.sample(circle, len(circle)) for _ in range(SHUFFLES)), key=kept)


def _reseated(scene: Scene, names: Names, intent: Intent[slots.Naming]) -> tuple[str, ...]:
    require(names, "no_last_table")
    if intent.name == "shuffle":
        return tuple(names[at] for at in _shuffled(scene, range(len(names))))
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
    if set(seats) & set(table.left):
        scene.set_table(replace(table, left=tuple(seat for seat in table.left if seat not in seats)))
    scene.able(Seating).say_who_plays(scene, "reseating")


def give_turn(scene: Scene, intent: Intent) -> None:
    _change(scene, intent, scene.able(Seating).give_turn)
    scene.able(Seating).say_who_plays(scene, "reseating")


def _change(scene: Scene, intent: Intent[slots.Who], move: Callable[[Game, int], Game]) -> list[int]:
    game = scene.sitting.game
    require(not game.over, "game_over")
    seats = [seat_of(scene, who) for who in intent.slots["who"]]
    require(scene.sitting.table.host not in seats, "host_stays")
    for seat in seats:
        game = move(game, seat)
    scene.update(game)
    return seats
