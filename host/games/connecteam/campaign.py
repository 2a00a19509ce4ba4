"""Each team's way through the Missions."""

from collections.abc import Iterable, Mapping, Sequence

from engine.connecteam.variants import MISSION_NAMES, RESULTS
from grammars.intents import Intent
from grammars.speaking.lines import line
from host.dialogue.hosting import Scene
from host.storage.records import comparable, team_of
from host.storage.saved import Record, Table


def campaign(records: Iterable[Record], table: Table) -> Mapping[int, str]:
    """The team's best result in each Mission that it has won, family play aside. With the host it has another."""
    own = (one for one in comparable(records, Table(host=table.host)) if team_of(one.table) == team_of(table))
    earned = {(one.variant, one.result) for one in own}
    return {number: won for number, name in MISSION_NAMES.items() for won in RESULTS[1:] if (name, won) in earned}


def next_mission(won: Mapping[int, str]) -> int | None:
    """The one after the furthest won, then any that were left out."""
    left = [number for number in MISSION_NAMES if number not in won]
    return min(left, key=lambda number: (number < max(won, default=0), number), default=None)


def say_campaign(scene: Scene, _: Intent) -> None:
    won = campaign(scene.records, Table(team=scene.state.memory.table.team))
    levels = [line("records.mission_level", number=n, level=line(f"grade.{level}")) for n, level in won.items()]
    scene.say("records.campaign" if won else "records.no_campaign", missions=levels)
    number = next_mission(won)
    scene.say("records.next_mission" if number else "records.campaign_done", number=number)


def record_lines(records: Sequence[Record]) -> list[str]:
    lines = []
    for table in {team_of(record.table): record.table for record in records}.values():
        if won := campaign(records, table):
            levels = ", ".join(f"{number} ({level})" for number, level in won.items())
            lines.append(f"Missions won by {table.team or 'tables with no team name'}: {levels}")
    return lines
