"""Telling the table where a game of TEAM3 stands, and what comes next."""

from collections.abc import Mapping

from engine.table import require, seats
from engine.team3.blueprints import LEVELS, LONG, SHORT
from engine.team3.game import Game
from engine.team3.things import FIRST_THING, kit_for_things
from grammars.intents import Intent
from grammars.speaking.lines import duration, line
from host.dialogue.hosting import Scene
from host.dialogue.naming import briefly, player
from host.dialogue.state import QuestionKind
from host.games.team3 import clock, describing, finale
from host.games.team3.flow import flow_of, game_of
from host.games.team3.teams import team


def stage(scene: Scene) -> str:
    """The moment of the grammar that the game is in."""
    game = game_of(scene)
    if game.over:
        return "game_over"
    if game.rules.described and game.attempt:
        return describing.stage(game)
    if flow_of(scene).clock:
        return "racing" if game.rules.race else "building"
    return "paused" if game.attempt else "roles"


def target(game: Game) -> str:
    key = "target_race" if game.rules.race else "target_once" if game.wins_at == 1 else "target"
    return line(f"team3.{key}", wins=game.wins_at, losses=game.loses_at or 0)


def opening(scene: Scene) -> None:
    game = game_of(scene)
    if game.rules.described:
        scene.say("architect.opening")
        scene.say("team3.opening", stars=line("team3.stars", stars=game.stars), target=target(game))
        call_roles(scene)
        return
    if game.cards:
        are_walls = max(game.cards) < FIRST_THING
        kit = LEVELS[game.stars].kit if are_walls else kit_for_things(game.stars)
        scene.say("team3.bricks_race" if game.rules.race else "team3.bricks", short=kit[SHORT], long=kit[LONG])
        scene.say("team3.printed_walls" if are_walls else "team3.printed")
    elif game.variant != "team3":
        scene.say(f"variant.{game.variant}")
    if game.rules.race:
        say_teams(scene)
        scene.say("team3.separate" if game.separate_blueprints else "team3.shared")
    if game.needs_both_boxes:
        scene.say("team3.both_boxes")
    stars = line("team3.stars", stars=game.stars) if game.rules.has_stars else ""
    scene.say("team3.opening", stars=stars, target=target(game))
    if scene.family and game.timed:
        scene.say("team3.family_time", length=duration(clock.round_seconds(scene)))
    call_roles(scene)
    key = "words_race" if game.rules.race else "words_sides" if game.rules.structures else "words"
    scene.say(f"team3.{key}", team=team(scene, 1))


def say_teams(scene: Scene) -> None:
    for number, members in enumerate(game_of(scene).teams, 1):
        scene.say("team3.team", team=team(scene, number), players=player(scene, *members))


def call_roles(scene: Scene) -> None:
    post_roles(scene)
    say_roles(scene)


def post_roles(scene: Scene) -> None:
    game = game_of(scene)
    cards = {"cards": list(_cards(game))} if game.cards else {}
    if game.rules.race:
        scene.emit("round", teams=[dict(game.roles(number)) for number in seats(len(game.teams))], **cards)
    else:
        scene.emit("round", **game.roles(), **cards)


def _cards(game: Game) -> tuple[int, ...]:
    return game.cards_called[-game.cards_a_round :]


def say_card(scene: Scene, _: Intent) -> None:
    require(scene.playing, "game_over")
    require(game_of(scene).cards, "no_card_called")
    _call_cards(scene)


def _call_cards(scene: Scene) -> None:
    cards = _cards(game_of(scene))
    scene.remember(blueprints=(*(card for card in scene.state.memory.blueprints if card not in cards), *cards))
    if game_of(scene).rules.described:
        describing.call_builder(scene)
        return
    for number, card in enumerate(cards, 1):
        scene.say("team3.card" if len(cards) == 1 else "team3.team_card", card=card, team=team(scene, number))


def say_roles(scene: Scene, *, in_full: bool = False) -> None:
    game = game_of(scene)
    crews = [game.roles(number) for number in seats(len(game.teams))]
    holders = {role: [crew[role] for crew in crews] for role in game.rules.roles}
    key = "roles_race" if game.rules.race else "roles_sides" if game.rules.structures else "roles"
    if in_full and game.rules.race:
        key = "roles_race_in_full"
    call = briefly if scene.has_heard(f"team3.{key}") else player
    if not game.rules.described:
        scene.say(f"team3.{key}", **{role: call(scene, *held) for role, held in holders.items()})
    _call_cards(scene)


def cue(scene: Scene) -> None:
    if game_of(scene).rules.described and game_of(scene).attempt:
        describing.cue(scene)
    elif stage(scene) == "paused":
        offer_time_left(scene, _GO_ON)
    elif stage(scene) == "roles":
        scene.say("architect.prepare" if game_of(scene).rules.described else "team3.prepare")


def offer_time_left(scene: Scene, query: QuestionKind[Scene, None]) -> None:
    game = game_of(scene)
    assert game.attempt
    key = "race_on" if game.rules.race else "build_on" if game.timed else "build_on_untimed"
    scene.ask(query, f"team3.{key}", left=duration(game.attempt.left))


def say_turn(scene: Scene, _: Intent) -> None:
    require(not game_of(scene).over, "game_over")
    if game_of(scene).rules.race:
        say_teams(scene)
    say_roles(scene, in_full=True)


def say_score(scene: Scene) -> None:
    game = game_of(scene)
    if game.rules.race:
        scores = [line("team3.team_score", team=team(scene, n), score=score) for n, score in enumerate(game.scores, 1)]
        scene.say("team3.score_race", scores=scores)
    else:
        scene.say(
            "team3.score", wins=game.scores[0], wins_at=game.wins_at, losses=game.failures, loses_at=game.loses_at
        )


def say_needs(scene: Scene, _: Intent) -> None:
    game = game_of(scene)
    require(not game.over, "game_over")
    if game.rules.race:
        say_score(scene)
        scene.say("team3.opening", stars="", target=target(game))
    else:
        scene.say("team3.needs", wins=game.wins_at - game.scores[0], losses=(game.loses_at or 0) - game.failures)


def outcome(scene: Scene) -> Mapping[str, object]:
    game = game_of(scene)
    if game.rules.race:
        return {"game": "team3", "team": game.winner}
    return {"game": "team3", "result": "won" if game.winner else "lost"}


def announce(scene: Scene) -> None:
    game = game_of(scene)
    if game.winner:
        scene.play("fanfare")
        scene.say("team3.race_won" if game.rules.race else "team3.won", team=team(scene, game.winner))
    else:
        scene.say("team3.stopped" if game.stopped else "team3.lost")
    if game.rules.race or game.stopped:
        say_score(scene)
    finale.credit_everyone(scene)
    finale.offer_next(scene)


def explain(scene: Scene) -> bool:
    game = game_of(scene)
    if not game.rounds:
        return False
    played = game.rounds[-1]
    scene.say(f"team3.why_{played.ending}", length=duration(played.attempt.length))
    if game.over and not game.stopped:
        scene.say("team3.opening", stars="", target=target(game))
    return True


_GO_ON = QuestionKind("count_again", {**dict.fromkeys(("yes", "okay", "ready"), clock.start), "no": clock.pause})
