"""What the host notices about a turn: one thing at most, and only what is true."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby, takewhile

from engine.connecteam.game import Turn
from engine.connecteam.tally import tally
from grammars.deck import suggest
from grammars.deck.hints import are_alike
from grammars.words import same_word
from host.dialogue.hosting import Scene
from host.games.connecteam.flow import game_of
from host.storage import records
from host.storage.saved import PairRecord

STREAKS = (3, 5, 7, 10)  # the lengths worth a word
MILESTONES = (10, 25, 50, 100, 250, 500)  # matches of one pair
SLUMP = 2  # misses in a row, after which a match is a comeback
OWN_WORD_EVERY = 3  # misses

Remark = tuple[str, dict[str, object]]


def on_turn(scene: Scene) -> bool:
    """Whether anything was said."""
    if not scene.state.settings.remarks:
        return False
    matched = game_of(scene).turns[-1].verdict == "match"
    for notice in (_record, _pair_record, _streak, _comeback, _first_for_pair) if matched else (_near_miss, _own_word):
        if found := notice(scene):
            scene.say(f"remark.{found[0]}", **found[1])
            return True
    return False


def score_to_beat(scene: Scene) -> int | None:
    earlier = (one for one in scene.state.memory.records if one.number != scene.sitting.number)
    best = records.best_score(records.comparable(earlier, scene.sitting.table))
    return best.score if best else None


def is_near_miss(turn: Turn) -> bool:
    return turn.verdict == "miss" and len(turn.words) == 2 and not same_word(*turn.words) and are_alike(*turn.words)


def _run(turns: Sequence[Turn], *, matched: bool) -> int:
    return len(list(takewhile(lambda turn: (turn.verdict == "match") == matched, reversed(turns))))


def best_run(matched: Iterable[bool]) -> int:
    return max((len(list(run)) for is_match, run in groupby(matched) if is_match), default=0)


def pair_history(scene: Scene, pair: Sequence[int], *, with_this_game: bool) -> PairRecord | None:
    """Only of two people with names, who have played together in an earlier game."""
    names = [scene.sitting.table.names[seat - 1] for seat in pair]
    earlier = records.pair_over_time((one for one in scene.records if one.number != scene.sitting.number), names)
    if not (all(names) and earlier.turns):
        return None
    return records.pair_over_time(scene.records, names) if with_this_game else earlier


def _pair_record(scene: Scene) -> Remark | None:
    game = game_of(scene)
    last = game.turns[-1]
    before, now = (pair_history(scene, last.pair, with_this_game=so_far) for so_far in (False, True))
    if not (before and now) or last.helper:
        return None
    run = _run([turn for turn in game.turns if set(turn.pair) == set(last.pair)], matched=True)
    if run == before.best_run + 1 >= STREAKS[0] and before.best_run:  # format 1 kept no runs
        return "pair_run", {"run": run}
    return ("pair_total", {"matches": now.matches}) if now.matches in MILESTONES else None


def _record(scene: Scene) -> Remark | None:
    game, best = game_of(scene), score_to_beat(scene)
    before, now = tally(replace(game, turns=game.turns[:-1])).score, tally(game).score
    return (
        ("record", {"score": now})
        if best and before <= best < now and game.sets_record and game.rules.teams == 1
        else None
    )


def _own_turns(scene: Scene) -> list[Turn]:
    """Those of the team that has just played."""
    turns = game_of(scene).turns
    return [turn for turn in turns if turn.team == turns[-1].team]


def _streak(scene: Scene) -> Remark | None:
    run = _run(_own_turns(scene), matched=True)
    return ("streak", {"run": run}) if run in STREAKS else None


def _comeback(scene: Scene) -> Remark | None:
    before = _own_turns(scene)[:-1]
    slump = _run(before, matched=False)
    return ("first_point" if slump == len(before) else "comeback", {}) if slump >= SLUMP else None


def _first_for_pair(scene: Scene) -> Remark | None:
    """They have tried before, in this game or, if they have names, in any."""
    game, table = game_of(scene), scene.sitting.table
    last = game.turns[-1]
    tries = [turn.verdict == "match" for turn in game.turns[:-1] if set(turn.pair) == set(last.pair)]
    names = sorted(table.names[seat - 1] for seat in last.pair)
    earlier = (one for one in scene.state.memory.records if one.number != scene.sitting.number)
    tries += [pair.matches > 0 for one in earlier for pair in one.pairs if list(pair.names) == names]
    return (
        ("first_for_pair", {})
        if tries and not any(tries) and game.players > 2 and not last.helper and game.host not in last.pair
        else None
    )


def _near_miss(scene: Scene) -> Remark | None:
    return ("close_enough" if scene.family else "near_miss", {}) if is_near_miss(game_of(scene).turns[-1]) else None


def _own_word(scene: Scene) -> Remark | None:
    """Never a word that one of them said: that would blame the other."""
    game = game_of(scene)
    last, misses = game.turns[-1], sum(turn.verdict != "match" for turn in game.turns)
    if game.dealing not in ("dealt", "draft") or game.host or misses % OWN_WORD_EVERY != 1:
        return None
    word = suggest(last.pile.cards)
    return ("own_word", {"word": word}) if word and not any(same_word(word, said) for said in last.words) else None
