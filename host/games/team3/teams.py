"""From a race's teams to what they are called, and back."""

from engine.table import require
from grammars.speaking.lines import line
from host.dialogue.hosting import Scene
from host.dialogue.naming import find, seat_of
from host.games.team3.flow import game_of


def team(scene: Scene, number: int) -> str:
    given = scene.sitting.table.race_teams
    return (given[number - 1] if number <= len(given) else "") or line("team3.colours", turn=number - 1)


def team_of(scene: Scene, which: int | str) -> int:
    """A team, by its number, its own name or one of its players."""
    teams = game_of(scene).teams
    if isinstance(which, int):
        require(1 <= which <= len(teams), "no_such_team", teams=len(teams))
        return which
    if number := find(which, scene.sitting.table.race_teams):
        return number
    seat = seat_of(scene, which)
    return next(number for number, members in enumerate(teams, 1) if seat in members)
