"""The rounds so far: reading them back, mending an earlier one, and setting the score."""

from engine.table import require
from engine.team3 import moves
from engine.team3.game import Round
from grammars import slots
from grammars.intents import Intent
from grammars.parsing.mentions import turn_mentioned
from host.dialogue.hosting import Scene
from host.dialogue.naming import player
from host.dialogue.state import QuestionKind
from host.games.team3 import standing
from host.games.team3.flow import game_of
from host.games.team3.teams import team, team_of

_CORRECTIONS = ("had_it", "fell", "outcome", "overrule", "undo")


def with_round_found(scene: Scene, intent: Intent) -> Intent:
    """A correction that names a round other than the last becomes one for that round."""
    rounds = game_of(scene).rounds
    if intent.name not in _CORRECTIONS or not (mention := turn_mentioned(scene.words, ())).place:
        return intent
    among = [at for at, played in enumerate(rounds) if mention.verdict in ("", _verdict(played))]
    found = (among[mention.place - (mention.place > 0)],) if abs(mention.place) <= len(among) else ()
    is_last = found == (len(rounds) - 1,) and not game_of(scene).attempt
    return intent if is_last else Intent("mend_turn", {"turns": found, "intent": intent})


def _verdict(played: Round) -> str:
    return "match" if played.team else "miss"


def mend(scene: Scene, intent: Intent[slots.Mending]) -> None:
    game, correction = game_of(scene), intent.slots["intent"]
    require(intent.slots["turns"], "no_such_round", count=len(game.rounds))
    require(correction.name != "undo", "only_last_undone")
    index, won = intent.slots["turns"][0], correction.name == "had_it" or correction.slots.get("verdict") == "match"
    if won != bool(game.rounds[index].team):
        require(not (won and game.rules.race), "which_team")
        scene.update(moves.mend_round(game, index, 1 if won else None))
    _say_round(scene, index)
    standing.say_score(scene)


def read_back(scene: Scene, _: Intent) -> None:
    require(game_of(scene).rounds, "no_round_to_mend")
    for index in range(len(game_of(scene).rounds)):
        _say_round(scene, index)
    standing.say_score(scene)


def _say_round(scene: Scene, index: int) -> None:
    game = game_of(scene)
    played = game.rounds[index]
    if game.rules.race or not played.crews:
        key = "team" if played.team and game.rules.race else "won" if played.team else "nobody"
        scene.say(f"rounds.{key}", number=index + 1, team=team(scene, played.team or 1))
    else:
        builder = player(scene, played.crews[0][game.rules.roles.index("builder")])
        key = "practice" if not played.counts else "built" if played.team else "failed"
        scene.say(f"rounds.{key}", number=index + 1, builder=builder)


def set_score(scene: Scene, intent: Intent[slots.Score]) -> None:
    game, points = game_of(scene), intent.slots["points"]
    require("team" in intent.slots or not game.rules.race, "which_team")
    number = team_of(scene, intent.slots.get("team", 1))
    moves.set_score(game, points, number)  # refuse now, not after the question
    if (now := game.scores[number - 1]) == points:
        scene.say("history.agreed", score=points)
    else:
        scene.ask(_SET_SCORE, "history.set_score", about=(points, number), now=now, score=points)


def _score_confirmed(scene: Scene, reply: Intent, about: tuple[int, int]) -> None:
    if reply.name != "no":
        scene.update(moves.set_score(game_of(scene), *about))
    standing.say_score(scene)


_SET_SCORE = QuestionKind("yes_no", dict.fromkeys(("yes", "okay", "no"), _score_confirmed), confirms=("set_score",))
LASTING_QUESTIONS = {"set_score": (_SET_SCORE, tuple[int, int])}
