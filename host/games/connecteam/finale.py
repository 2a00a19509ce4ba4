"""The end of a game: something true about everyone, and what to play next."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from engine.connecteam.game import Game, Turn
from engine.connecteam.tally import result, tally
from engine.connecteam.variants import MISSION_NAMES, MISSIONS, level
from engine.table import seats
from grammars.deck.themes import themes
from grammars.speaking.lines import entry
from grammars.words import same_word
from host.dialogue.hosting import Scene
from host.dialogue.naming import player
from host.games.connecteam import campaign, remarks
from host.games.connecteam.flow import flow_of, game_of, set_flow

READY_FOR_HARD = 3  # the level on the connection scale

Credit = tuple[tuple[int, ...], str, dict[str, object]]  # the seats, the line and its fields


def credit_everyone(scene: Scene) -> None:
    game = game_of(scene)
    if flow_of(scene).credited or not (game.turns and scene.state.settings.remarks):
        return
    set_flow(scene, credited=True)
    if game.players == 2:
        _credit_couple(scene, game)
    unnamed = set(seats(game.players)) - {game.host or 0} if game.players > 2 else set()
    while unnamed:
        # Of equals the first is taken, so the best deed that names most newcomers and fewest others.
        who, key, fields = max(
            (credit for credit in _deeds(game) if not unnamed.isdisjoint(credit[0])),
            key=lambda credit: (credit[1] == "best_pair", len(unnamed.intersection(credit[0]))),
            default=None,
        ) or _taking_part(game, unnamed)
        scene.say(f"finale.{key}", who=player(scene, *who), **fields)
        unnamed -= set(who)
    matched = {tuple(sorted(turn.pair)) for turn in game.turns if turn.verdict == "match"}
    known = filter(None, (remarks.pair_history(scene, pair, with_this_game=True) for pair in sorted(matched)))
    if closest := max(known, key=lambda pair: pair.matches / (pair.turns + 1), default=None):
        scene.say("finale.over_time", who=closest.names, matches=closest.matches, turns=closest.turns)


def _credit_couple(scene: Scene, game: Game) -> None:
    runs = [len(list(run)) for matched, run in groupby(turn.verdict == "match" for turn in game.turns) if matched]
    key = "couple_run" if max(runs, default=0) >= remarks.STREAKS[0] else "couple" if runs else "took_on"
    who = entry("finale.we") if scene.sitting.table.is_solo else player(scene, 1, 2)
    scene.say(f"finale.{key}", who=who, matches=sum(runs), piles=len(game.turns), run=max(runs, default=0))


def _deeds(game: Game) -> Iterator[Credit]:
    """The best first."""
    matches = [turn for turn in game.turns if turn.verdict == "match"]
    alone = [turn for turn in matches if not turn.helper]  # with a helper, only two of the three need have matched
    ranked = Counter(turn.pair for turn in matches).most_common(2)
    if ranked and ranked[0][1] > max([1, *(count for _, count in ranked[1:])]):
        yield ranked[0][0], "best_pair", {"matches": ranked[0][1]}
    for turn in matches:
        if turn.helper:
            yield (turn.helper,), "helped", {}
    if matches:
        word = _word(matches[0])
        yield matches[0].pair, "opened_with" if word else "opened", {"word": word}
    if matches and matches[-1] is game.turns[-1] and not game.stopped:
        yield matches[-1].pair, "closed", {}
    for turn in sorted(alone, key=lambda turn: -len(_word(turn))):
        if _word(turn):
            yield turn.pair, "found", {"word": _word(turn)}
    for turn in matches:
        yield turn.pair, "scored", {}
    for turn in filter(remarks.is_near_miss, game.turns):
        yield turn.pair, "came_close", {"words": turn.words}


def _word(turn: Turn) -> str:
    return turn.words[0] if len(turn.words) == 2 and same_word(*turn.words) else ""


def _taking_part(game: Game, unnamed: set[int]) -> Credit:
    played = {seat: sum(seat in (*turn.pair, turn.helper) for turn in game.turns) for seat in sorted(unnamed)}
    most = max(played.values())
    return tuple(seat for seat in played if played[seat] == most), "took_on" if most else "company", {"piles": most}


def offer_next(scene: Scene) -> None:
    """Not as a question: the table will be talking about the game."""
    game, numbers = game_of(scene), {name: number for number, name in MISSION_NAMES.items()}
    did_well = level(tally(game).score) >= READY_FOR_HARD
    mission = campaign.next_mission(campaign.campaign(scene.records, scene.sitting.table))
    if game.stopped or result(game) == "failure":
        scene.say("next.again")
    elif game.variant in numbers:
        scene.say("next.mission", number=numbers[game.variant] % len(MISSIONS) + 1)
    elif game.dealing == "dealt" and not (game.host or game.rules.teams > 1 or scene.has_heard("next.draft")):
        scene.say("next.draft")
    elif game.dealing == "partner" or game.rules.teams > 1:
        scene.say("next.again")
    elif did_well and mission and game.players >= MISSIONS[mission].least_players and not scene.family:
        scene.say("next.mission", number=mission)
    else:
        others = [theme for theme in themes() if theme != game.theme]
        scene.say("next.challenge", theme=scene.chance("next", scene.sitting.number).choice(others))
