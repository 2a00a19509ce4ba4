"""Best scores, fastest builds, the closest pair and each team's campaign.

The game in hand is summed up afresh each time, so an undo or an overruling corrects the records by itself.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from engine.connecteam.game import Game as ConnecTeam
from engine.connecteam.tally import result, tally
from engine.connecteam.variants import MISSION_NAMES, RESULTS
from grammars.lines import line
from host.storage.journal import Journal
from host.storage.saved import Memory, PairRecord, Record, Sitting, Table


def all_records(memory: Memory, sitting: Sitting | None) -> tuple[Record, ...]:
    if sitting is None:
        return memory.records
    earlier = tuple(record for record in memory.records if record.number != sitting.number)
    played = sitting.game.turns if isinstance(sitting.game, ConnecTeam) else sitting.game.rounds
    return (*earlier, _summary(sitting)) if played else earlier


def best_score(records: Iterable[Record]) -> Record | None:
    return max((one for one in records if one.score is not None), key=lambda one: one.score or 0, default=None)


def fastest_build(records: Iterable[Record]) -> Record | None:
    timed = (one for one in records if one.fastest_build is not None)
    return min(timed, key=lambda one: one.fastest_build or 0, default=None)


def best_pair(records: Iterable[Record]) -> PairRecord | None:
    matches: Counter[tuple[str, str]] = Counter()
    turns: Counter[tuple[str, str]] = Counter()
    for pair in (pair for record in records for pair in record.pairs):
        matches[pair.names] += pair.matches
        turns[pair.names] += pair.turns
    best = max(+matches, key=lambda names: (matches[names], -turns[names]), default=None)
    return PairRecord(best, matches[best], turns[best]) if best else None


def team_of(table: Table) -> str:
    """A team goes by its name. All tables without one share a campaign."""
    return table.team.casefold()


def campaign(records: Iterable[Record], table: Table) -> Mapping[int, str]:
    """The team's best result in each Mission that it has won."""
    earned = {(one.variant, one.result) for one in records if team_of(one.table) == team_of(table)}
    return {number: won for number, name in MISSION_NAMES.items() for won in RESULTS[1:] if (name, won) in earned}


def next_mission(won: Mapping[int, str]) -> int | None:
    """The one after the furthest won, then any that were left out."""
    left = [number for number in MISSION_NAMES if number not in won]
    return min(left, key=lambda number: (number < max(won, default=0), number), default=None)


def describe_records(state_dir: Path) -> list[str]:
    records = all_records(*Journal(state_dir).peek())
    if not records:
        return ["No records yet."]
    lines = [f"Games played: {len(records)}"]
    for variant in dict.fromkeys(record.variant for record in records):
        own = [record for record in records if record.variant == variant]
        title = line(f"title.{variant}")
        if best := best_score(own):
            lines.append(f"Best score, {title}: {best.score}{_by(best.table)}")
        for stars in sorted({record.stars or 0 for record in own}):
            if fastest := fastest_build(record for record in own if (record.stars or 0) == stars):
                level = f", {stars}-star" if stars else ""
                lines.append(f"Fastest build, {title}{level}: {fastest.fastest_build:.0f} s{_by(fastest.table)}")
    if pair := best_pair(records):
        lines.append(f"Closest pair: {' and '.join(pair.names)}, {pair.matches} of {pair.turns} matched")
    for table in {team_of(record.table): record.table for record in records}.values():
        if won := campaign(records, table):
            levels = ", ".join(f"{number} ({level})" for number, level in won.items())
            lines.append(f"Missions won by {table.team or 'tables with no team name'}: {levels}")
    return lines


def erase_records(state_dir: Path) -> int:
    """Forget every earlier game and name, and say how many games that was. An unfinished game stays."""
    journal = Journal(state_dir)
    memory, sitting = journal.peek()
    unfinished = sitting if sitting and not sitting.game.over else None
    journal.erase(game_too=unfinished is None)
    return len(all_records(memory, sitting)) - len(all_records(Memory(), unfinished))


def _by(table: Table) -> str:
    who = table.team or ", ".join(filter(None, table.names))
    return f" ({who})" if who else ""


def _summary(sitting: Sitting) -> Record:
    game, number, table = sitting.game, sitting.number, sitting.table
    if isinstance(game, ConnecTeam):
        pairs = _pairs(game, table.names) if game.dealing != "partner" else ()
        if not game.over:
            return Record(number, game.variant, table, pairs=pairs)
        return Record(number, game.variant, table, tally(game).score, result(game), pairs)
    times = [played.build_time for played in game.rounds if played.build_time and not game.rules.race]
    outcome = None if game.rules.race or not game.over else "won" if game.winner else "lost"
    stars = game.stars if game.rules.has_stars else None
    return Record(number, game.variant, table, result=outcome, fastest_build=min(times, default=None), stars=stars)


def _pairs(game: ConnecTeam, names: Sequence[str]) -> tuple[PairRecord, ...]:
    verdicts: dict[tuple[str, str], list[bool]] = {}
    for turn in game.turns:
        called = (names[seat - 1] or line("player.one", seat=seat) for seat in sorted(turn.pair))
        first, second = sorted(called) if all(names[seat - 1] for seat in turn.pair) else called
        verdicts.setdefault((first, second), []).append(turn.verdict == "match")
    return tuple(PairRecord(pair, sum(matched), len(matched)) for pair, matched in verdicts.items())
