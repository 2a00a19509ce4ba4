"""Best scores, fastest builds and the closest pair.

The game in hand is summed up afresh each time, so an undo or an overruling corrects the records by itself.
"""

from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from typing import Any

from host.storage.saved import GameFormat, Household, Memory, PairRecord, Record, Sitting, Table


def all_records(memory: Memory, sitting: Sitting | None, games: Sequence[GameFormat]) -> tuple[Record, ...]:
    if sitting is None:
        return memory.records
    earlier = tuple(record for record in memory.records if record.number != sitting.number)
    latest = next(game for game in games if sitting.game.variant in game.variants).record(sitting)
    return (*earlier, latest) if latest else earlier


def joined(older: Memory, newer: Memory) -> Memory:
    """Two memories that were kept apart. The newer one's game numbers stand."""
    known = {replace(record, number=0) for record in newer.records if not record.number} | set(newer.records)
    renumbered = ((record, replace(record, number=0)) for record in older.records)
    records = (*(plain for record, plain in renumbered if not known & {record, plain}), *newer.records)
    lists = [field.name for field in fields(Memory) if isinstance(field.default, tuple)]
    both: dict[str, Any] = {name: tuple(dict.fromkeys(getattr(older, name) + getattr(newer, name))) for name in lists}
    household = older.household if newer.household == Household() else newer.household
    return replace(replace(newer if newer.table != Table() else older, **both), records=records, household=household)


def comparable(records: Iterable[Record], table: Table) -> list[Record]:
    """Family play keeps its records apart, and so do games in which the host plays."""
    return [one for one in records if (one.table.family, bool(one.table.host)) == (table.family, bool(table.host))]


def best_score(records: Iterable[Record]) -> Record | None:
    return max((one for one in records if one.score is not None), key=lambda one: one.score or 0, default=None)


def fastest_build(records: Iterable[Record]) -> Record | None:
    timed = (one for one in records if one.fastest_build is not None)
    return min(timed, key=lambda one: one.fastest_build or 0, default=None)


def pair_over_time(records: Iterable[Record], names: Iterable[str]) -> PairRecord:
    first, second = sorted(names)
    own = [pair for record in records for pair in record.pairs if sorted(pair.names) == [first, second]]
    best_run = max((pair.best_run for pair in own), default=0)
    return PairRecord((first, second), sum(pair.matches for pair in own), sum(pair.turns for pair in own), best_run)


def best_pair(records: Sequence[Record]) -> PairRecord | None:
    named = dict.fromkeys(pair.names for record in records for pair in record.pairs if pair.matches)
    pairs = (replace(pair_over_time(records, names), names=names) for names in named)
    return max(pairs, key=lambda pair: (pair.matches, -pair.turns), default=None)


def team_of(table: Table) -> str:
    """A team goes by its name. All tables without one share a campaign."""
    return table.team.casefold()
