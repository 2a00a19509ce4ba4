"""`tablehost records`: list them, or erase them."""

from pathlib import Path

from grammars.speaking.lines import title
from host.dialogue.hosting import Games, Records, ability, language_of
from host.games import GAMES
from host.storage.journal import HeldError, Journal
from host.storage.machine import note_fault
from host.storage.records import all_records, best_pair, best_score, comparable, fastest_build
from host.storage.saved import Memory, Record, Table


class RecordsError(Exception):
    """The records were not erased."""


def describe_records(state_dir: Path, games: Games = GAMES) -> list[str]:
    journal = Journal(state_dir, games)
    records = all_records(journal.memory, journal.sitting, games)
    if not records:
        return (
            journal.notices()
            if journal.conditions & {"newer", "unreadable"}
            else ["No records yet.", *journal.notices()]
        )
    kinds = {
        "": Table(),
        "Family play. ": Table(family=True),
        "With the host. ": Table(host=1),
        "Family play with the host. ": Table(family=True, host=1),
    }
    bests = (label + text for label, table in kinds.items() for text in _bests(comparable(records, table), games))
    return [f"Games played: {len(records)}", *bests, *journal.notices()]


def _bests(records: list[Record], games: Games) -> list[str]:
    lines = []
    for variant in dict.fromkeys(record.variant for record in records):
        own = [record for record in records if record.variant == variant]
        name = title(variant, language_of(games))
        if best := best_score(own):
            lines.append(f"Best score, {name}: {best.score}{_by(best.table)}")
        for stars in sorted({record.stars or 0 for record in own}):
            if fastest := fastest_build(record for record in own if (record.stars or 0) == stars):
                level = f", {stars}-star" if stars else ""
                lines.append(f"Fastest build, {name}{level}: {fastest.fastest_build:.0f} s{_by(fastest.table)}")
    if pair := best_pair(records):
        lines.append(f"Closest pair: {' and '.join(pair.names)}, {pair.matches} of {pair.turns} matched")
    return lines + [text for game in games for text in ability(game, Records).record_lines(records)]


def erase_records(state_dir: Path, games: Games = GAMES) -> int:
    """Forget every earlier game, name and card, and say how many games that was. An unfinished game stays."""
    journal = Journal(state_dir, games)
    memory, sitting = journal.memory, journal.sitting
    unfinished = sitting if sitting and not sitting.game.over else None
    try:
        journal.erase()
    except HeldError as error:
        raise RecordsError(f"Nothing was erased. {error}") from None
    note_fault(state_dir, "")  # it may quote what was said
    return len(all_records(memory, sitting, games)) - len(all_records(Memory(), unfinished, games))


def _by(table: Table) -> str:
    who = table.team or ", ".join(filter(None, table.names))
    return f" ({who})" if who else ""
