"""The teams of a race, as the table names them."""

from dataclasses import replace

from engine.table import require
from engine.team3 import moves
from grammars import slots
from grammars.intents import Intent
from host.dialogue.hosting import Scene
from host.dialogue.naming import find, seat_of
from host.games.team3 import standing
from host.games.team3.flow import game_of
from host.games.team3.teams import team_of


def as_one(scene: Scene, intents: list[Intent]) -> list[Intent]:
    """ "Red is ..., and blue is ..." is one line-up. "The Tigers against the Lions" gives the teams their names."""
    named = sorted((one for one in intents if one.name == "lineup" and "team" in one.slots), key=_number)
    if len(named) > 1:
        whole = tuple(who for one in named for who in ("/", *one.slots["lineup"]))[1:]
        return [*(one for one in intents if one not in named), Intent("lineup", {"lineup": whole})]
    lineup = next((one.slots["lineup"] for one in intents if one.name == "lineup"), ())
    seated = scene.sitting.table.names if scene.playing else ()
    if (
        lineup
        and set(lineup[1::2]) == {"/"}
        and not any(isinstance(one, int) or find(one, seated) for one in lineup[::2])
    ):
        titles = (Intent("name_team", {"team": n, "title": title}) for n, title in enumerate(lineup[::2], 1))
        return [*(one for one in intents if one.name != "lineup"), *titles]
    return intents


def _number(intent: Intent) -> int:
    return int(intent.slots["team"])


def set_lineup(scene: Scene, intent: Intent[slots.Lineup]) -> None:
    game = game_of(scene)
    require(game.rules.race, "not_a_race")
    groups: list[list[int]] = [[]]
    for who in intent.slots["lineup"]:
        if who == "/":
            groups.append([])
        else:
            groups[-1].append(seat_of(scene, who))
    if "team" in intent.slots:  # one team named: those it leaves over keep their teams as far as they can
        named = team_of(scene, intent.slots["team"])
        rest = [seat for number, one in enumerate(game.teams, 1) for seat in one if seat not in groups[0]]
        rest.sort(key=lambda seat: seat in game.teams[named - 1])
        others = [[seat for seat in one if seat in rest] for n, one in enumerate(game.teams, 1) if n != named]
        for seat in (seat for seat in rest if seat in game.teams[named - 1]):
            min(others, key=len).append(seat)
        groups = [*others[: named - 1], groups[0], *others[named - 1 :]]
    if (teams := tuple(map(tuple, groups))) == game.teams and scene.cue:  # it has only just said them
        return
    scene.update(moves.set_teams(game, teams))
    standing.say_teams(scene)
    standing.call_roles(scene)
    scene.cue = True


def name_team(scene: Scene, intent: Intent[slots.TeamTitle]) -> None:
    game, table = game_of(scene), scene.sitting.table
    require(game.rules.race, "not_a_race")
    number = team_of(scene, intent.slots["team"])
    titles = [*table.race_teams, *[""] * len(game.teams)][: len(game.teams)]
    titles[number - 1] = intent.slots["title"]
    scene.set_table(replace(table, race_teams=tuple(titles)))
    scene.say("team3.team_named", number=number, team=intent.slots["title"])
