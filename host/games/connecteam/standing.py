"""Telling the table where a game of Connec'Team stands, and what comes next."""

from collections import Counter
from collections.abc import Mapping, Sequence

from engine.connecteam.game import Game, Pile
from engine.connecteam.tally import Needs, can_be_won, helpers, leader, needs, result, tally
from engine.connecteam.variants import (
    DRAW_PILE,
    MISSION_NAMES,
    MOST_PILES,
    SHORT_GAME,
    Objective,
    hand_size,
    has_help_cards,
    level,
    level_for_length,
)
from engine.table import require
from grammars.intents import Intent
from grammars.speaking.lines import line
from host.dialogue.hosting import Scene
from host.dialogue.naming import briefly, player, say_about
from host.dialogue.state import QuestionKind
from host.games.connecteam import campaign, dealt, finale, remarks
from host.games.connecteam.flow import flow_of, game_of, set_flow

LONE_CARDS_RECALLED = 3


def stage(scene: Scene) -> str:
    """The moment of the grammar that the game is in."""
    game = game_of(scene)
    if game.over:
        return "game_over"
    if game.piles is None:
        return "draft" if game.dealing == "draft" else "phase_one"
    if game.pile:
        return "ready"
    if dealt.on_show(scene):
        return "dealt" if game.turns else "first_dealt"
    return "next_pile" if game.dealt else "score_only" if scene.sitting.score_only else "pile"


def objective_names(objectives: Sequence[Objective]) -> tuple[str, ...]:
    counted = Counter(objectives).items()
    return tuple(line(f"objective.{name}" if copies == 1 else f"objective.{name}_twice") for name, copies in counted)


def hands(players: int) -> str:
    key = "hands_and_draw" if players in DRAW_PILE else "hands"
    return line(f"connecteam.{key}", cards=hand_size(players), draw=DRAW_PILE.get(players, 0))


def opening(scene: Scene) -> None:
    game = game_of(scene)
    set_flow(scene, briefed=not game.objectives)
    if game.dealing == "draft":  # it is taught a card at a time
        return
    if game.rules.theme_bands:
        scene.say("connecteam.theme", theme=game.theme)
    if game.variant != "connecteam":
        scene.say(f"variant.{game.variant}")
    if game.rules.teams > 1:
        say_teams(scene)
    if scene.family and game.variant in MISSION_NAMES.values():
        scene.say("family.no_campaign")
    if game.dealing == "box":
        helps = line("connecteam.help_cards_too") if has_help_cards(game.rules, game.players) else ""
        scene.say("connecteam.deal", hands=hands(game.players), help_cards=helps)
    else:
        scene.say("no_box.partner" if game.host else "no_box.dealt", piles=game.piles)
    if scene.family:
        scene.say("connecteam.family")


def team_name(number: int) -> str:
    return line("connecteam.colours", turn=number - 1)


def say_teams(scene: Scene) -> None:
    for number, circle in enumerate(game_of(scene).circles, 1):
        scene.say("connecteam.team", team=team_name(number), players=player(scene, *circle))


def say_team_scores(scene: Scene) -> None:
    scene.say("connecteam.team_scores", teams=[team_name(1), team_name(2)], scores=tally(game_of(scene)).scores)


def _offer_hand(scene: Scene) -> None:
    """Each of the first few cards comes with one thing to know, and the others with the cards that lie alone."""
    game = game_of(scene)
    laid = sum(placement.seat != game.host for placement in game.placed)
    lone = [cards[0] for cards in game.drafted if len(cards) == 1]
    said = len(scene.outputs)
    if laid == 2 and game.objectives:
        scene.say("connecteam.objectives_set", objectives=objective_names(game.objectives))
        set_flow(scene, briefed=True)
    elif laid == 2:
        scene.say("draft.teams", last=player(scene, game.circles[0][-1]))
    elif laid == 3 and game.rules.theme_bands:
        scene.say("connecteam.theme_is", theme=game.theme)
    elif laid == 3 and game.rules.bands:
        scene.say("draft.rule", rule=line(f"variant.{game.variant}"))
    elif laid == 4:
        _piles_wanted(scene, most=1)
    elif laid == 5:
        scene.say("draft.can_stop")
    has_room = len(scene.outputs) == said and laid > 1
    if lone and has_room:
        just_named = {one.card for one in game.placed[-2:] if one.seat == game.host} | {game.placed[-1].card}
        recalled = [card for card in lone if card not in just_named][-LONE_CARDS_RECALLED + bool(game.host) :]
        if recalled:
            scene.say("draft.alone", cards=recalled)
    key = "draft.first" if not game.placed else "draft.second" if laid == 1 and lone else "draft.offer"
    scene.say(key, player=player(scene, game.drafter), cards=game.hand(game.drafter), lone=lone[-1:])


def cue(scene: Scene) -> None:
    game = game_of(scene)
    if stage(scene) == "draft":
        _offer_hand(scene)
        return
    if not flow_of(scene).briefed:
        scene.say("connecteam.objectives", objectives=objective_names(tally(game).open))
        set_flow(scene, briefed=True)
    set_flow(scene, credited=False)
    if dealt.on_show(scene):
        say_about(scene, "connecteam.again" if game.players == 2 else "connecteam.back_to", *game.pair)
        read_back(scene)
        return
    if not scene.flow.on_break:
        dealt.show(scene)
    match stage(scene):
        case "phase_one":
            _piles_wanted(scene)
            scene.say("connecteam.phase_one", captain=player(scene, 1))
        case "pile" | "next_pile" | "score_only":
            _call_pair(scene)
        case "dealt" | "first_dealt":
            _call_pair(scene)
            read_back(scene)
        case "ready":
            read_back(scene)


def read_back(scene: Scene) -> None:
    game, pile = game_of(scene), dealt.in_view(scene)
    assert pile
    say_cards(scene, pile)
    if scene.state.settings.thinking_seconds and not flow_of(scene).held:
        scene.say("connecteam.think_timed", seconds=scene.state.settings.thinking_seconds)
    else:
        key = "own.think" if game.host in game.pair else "draft.think" if game.dealing == "draft" else ""
        scene.say(key or "connecteam.think")
    if scene.family and pile.cards and (game.turns or game.dealing != "draft"):
        scene.say("hint.offer")


def say_cards(scene: Scene, pile: Pile) -> None:
    """With the size, where the host may have it wrong or it wins something."""
    game, goal = game_of(scene), game_of(scene).rules.successes
    in_doubt = not game.dealt and (pile.size != len(pile.cards) or any(" " in card for card in pile.cards))
    wins = (pile.size or 0) >= 3 and ("three_cards" in tally(game).open or bool(goal and goal.counts(pile.size)))
    if pile.cards:
        scene.say("connecteam.pile" if in_doubt or wins else "connecteam.cards", size=pile.size, cards=pile.cards)
    elif pile.size:
        scene.say("connecteam.pile_size", size=pile.size)


def _call_pair(scene: Scene) -> None:
    game = game_of(scene)
    if game.piles_left == 1:
        scene.say("connecteam.last_pile")
    elif game.piles_left == 3 and game.turns:
        scene.say("connecteam.three_left")
        if can_be_won(game) and (lacking := _lacking(needs(game), game)):
            scene.say("connecteam.needs", needs=lacking)
    goes_without_saying = scene.state.just_ruled and game.players - len(game.away) == 2
    if game.host and game.players > 2:
        say_about(scene, "connecteam.own_pair", *game.pair)
        if game.helper == game.host:
            scene.say("own.steps_in")
        elif game.host in helpers(game) and game.turns:
            scene.say("own.can_help")
    elif not (game.host or goes_without_saying):
        is_routine = scene.state.just_ruled and not any(scene.sitting.table.names)
        key = "pair" if not scene.state.just_ruled else "next_seats" if is_routine else "next_pair"
        scene.say(f"connecteam.{key}", pair=briefly(scene, *game.pair) if is_routine else player(scene, *game.pair))
    if stage(scene) == "pile":
        scene.say("connecteam.read_a_pile")
    elif stage(scene) == "next_pile" and not game.turns:
        scene.say("no_box.first_pile")


def _piles_wanted(scene: Scene, most: int = 3) -> None:
    game = game_of(scene)
    goal = game.rules.successes
    wanted = (
        [line("connecteam.want_large" if goal.counts(3) else "connecteam.want_small", n=goal.count)] if goal else []
    )
    if "three_cards" in game.objectives and not (goal and goal.counts(3)):
        wanted.append(line("connecteam.want_large", n=1))
    if (least := game.rules.score_needed - game.rules.objectives) >= MOST_PILES // 2:  # fewer go without saying
        wanted.append(line("connecteam.want_total", n=least))
    if wanted:
        scene.say("connecteam.want", piles=wanted[:most])
    elif game.rules.teams > 1:
        scene.say("connecteam.want_even")


def _lacking(lacking: Needs, game: Game) -> list[str]:
    large = game.rules.successes is not None and game.rules.successes.counts(3)
    parts = {
        "large" if large else "small": lacking.successes,
        "objectives": lacking.objectives,
        "in_theme": lacking.in_theme,
        "points": lacking.points,
    }
    return [line(f"need.{key}", n=count) for key, count in parts.items() if count]


def say_progress(scene: Scene, before: Game) -> None:
    """After a match that counted towards a Mission's own goal."""
    game = game_of(scene)
    if needs(game).successes < needs(before).successes and can_be_won(game) and game.piles_left not in (0, 3):
        lacking = _lacking(Needs(0, 0, needs(game).successes, 0), game)
        scene.say("connecteam.needs" if lacking else "connecteam.goal_met", needs=lacking)


def say_score(scene: Scene) -> None:
    game = game_of(scene)
    if game.rules.teams > 1 and game.piles is not None:
        say_team_scores(scene)
        if not game.over:
            scene.say("connecteam.piles_left", left=game.piles_left)
        return
    key = "score_final" if game.over else "score_early" if game.piles is None else "score"
    scene.say(f"connecteam.{key}", score=tally(game).score, left=game.piles_left)


def say_turn(scene: Scene, _: Intent) -> None:
    game = game_of(scene)
    require(not game.over, "game_over")
    if stage(scene) == "phase_one":
        scene.say("connecteam.captain", captain=player(scene, 1))
    elif stage(scene) == "draft":
        cue(scene)
    else:
        scene.say("connecteam.turn", players=player(scene, *game.pair, *filter(None, [game.helper])))


def say_needs(scene: Scene, _: Intent) -> None:
    game = game_of(scene)
    if game.rules.theme_bands:
        scene.say("connecteam.theme_is", theme=game.theme)
    if result(game) is not None:
        lacking = _lacking(needs(game), game)
        key = "cannot_win" if not can_be_won(game) else "needs" if lacking else "needs_nothing"
        scene.say(f"connecteam.{key}", needs=lacking)
    left = objective_names(tally(game).open)
    scene.say("connecteam.objectives_open" if left else "connecteam.no_objectives", objectives=left)


def say_piles_left(scene: Scene, _: Intent) -> None:
    require(game_of(scene).piles is not None, "phase_one")
    scene.say("connecteam.piles_left", left=game_of(scene).piles_left)


def say_help_cards(scene: Scene, _: Intent) -> None:
    game = game_of(scene)
    require(has_help_cards(game.rules, game.players), "no_help_cards")
    holders = tally(game).help_cards
    scene.say("connecteam.holders" if holders else "connecteam.no_holders", players=player(scene, *holders))


def warn_if_lost(scene: Scene) -> None:
    game = game_of(scene)
    lost = result(game) is not None and not can_be_won(game)
    if lost and not flow_of(scene).warned and not game.over:
        scene.say("connecteam.lost")
    set_flow(scene, warned=lost)


def outcome(scene: Scene) -> Mapping[str, object]:
    game = game_of(scene)
    graded = {"result": result(game)} if result(game) else {}
    teams = {"team": leader(game), "scores": list(tally(game).scores)} if game.rules.teams > 1 else {}
    return {"game": "connecteam", "score": max(tally(game).scores), **graded, **teams}


def announce(scene: Scene) -> None:
    game = game_of(scene)
    if game.rules.teams > 1:
        _announce_winner(scene)
        return
    score, graded, played = tally(game).score, result(game), len(game.turns)
    is_short = 0 < played <= SHORT_GAME
    reached = level_for_length(score, played, len(game.objectives)) if is_short else level(score)
    if graded != "failure" and reached >= 2 and not game.stopped:
        scene.play("fanfare")
    scene.say("connecteam.final", score=score)
    if graded is None and not game.stopped:  # the scale is for a whole game
        scene.say(f"{'short_level' if is_short else 'level'}.{reached}", piles=played)
    elif graded == "failure":
        lacking = _lacking(needs(game), game)
        scene.say("result.lacking" if lacking else "result.failure", needs=lacking)
    elif graded:
        scene.say(f"result.{graded}")
    best = remarks.score_to_beat(scene)
    if best is not None and score > best and game.sets_record and not game.stopped and scene.state.settings.remarks:
        scene.say("records.new_best")
    finale.credit_everyone(scene)
    if graded in (None, "failure") or game.variant not in MISSION_NAMES.values() or scene.family:
        finale.offer_next(scene)
        return
    won = campaign.campaign(scene.records, scene.sitting.table)
    if number := campaign.next_mission(won):
        scene.ask(_NEXT_MISSION, "records.offer_mission", number=number)
    else:
        scene.say("records.campaign_done")


def _announce_winner(scene: Scene) -> None:
    game = game_of(scene)
    say_team_scores(scene)
    if not game.stopped:
        scene.play("fanfare")
        scene.say("connecteam.team_wins" if leader(game) else "connecteam.draw", team=team_name(leader(game) or 1))
    finale.credit_everyone(scene)
    finale.offer_next(scene)


def _play_next(scene: Scene, _: Intent, __: None) -> None:
    scene.queue.appendleft(Intent("play", {"game": "mission"}))


def _not_next(scene: Scene, _: Intent, __: None) -> None:
    scene.say("manners.fine")


_NEXT_MISSION: QuestionKind[Scene, None] = QuestionKind(
    "offer", {"yes": _play_next, "okay": _play_next, "no": _not_next}
)
