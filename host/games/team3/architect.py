"""A round in which the host is the Architect: step by step, then the guess, then the check."""

from engine.team3 import moves
from grammars.intents import Intent
from host.dialogue import house_rules, manners
from host.dialogue.hosting import Routes, Scene
from host.games.team3 import describing, directions, rounds
from host.games.team3.flow import game_of


def start(scene: Scene, _: Intent) -> None:
    scene.update(moves.start_round(game_of(scene), 0))
    scene.cue = True


def _step(scene: Scene) -> int:
    attempt = game_of(scene).attempt
    assert attempt
    return attempt.step


def _go_to(scene: Scene, step: int) -> None:
    scene.update(moves.go_to_step(game_of(scene), max(1, step)))
    scene.cue = True


def _next(scene: Scene, _: Intent) -> None:
    _go_to(scene, _step(scene) + 1)


def _back(scene: Scene, _: Intent) -> None:
    scene.say("architect.back" if _step(scene) > 1 else "architect.at_start")
    _go_to(scene, _step(scene) - 1)


def _again(scene: Scene, _: Intent) -> None:
    scene.cue = True


def _pace(scene: Scene, intent: Intent) -> None:
    house_rules.speech_rate(scene, intent)
    scene.cue = True


def _which_brick(scene: Scene, _: Intent) -> None:
    bricks, step = describing.model(game_of(scene)).bricks, _step(scene)
    scene.say("architect.this_brick", size=directions.size(bricks[step - 1]), studs=bricks[step - 1].length)
    if step > 1:
        scene.say("architect.last_brick", position=directions.position(bricks[step - 2], bricks[: step - 1]))


def _from_the_start(scene: Scene, _: Intent) -> None:
    scene.say("architect.from_the_start")
    _go_to(scene, 1)


def _guessed(scene: Scene, intent: Intent) -> None:
    describing.reveal(scene, describing.model(game_of(scene)), intent.slots.get("word", ""))
    _next(scene, intent)


def _checked(scene: Scene, intent: Intent) -> None:
    is_right = intent.name in ("yes", "okay", "had_it", "finished") or intent.slots.get("verdict") == "match"
    rounds.ended(scene, moves.end_round(game_of(scene), "built" if is_right else "wrong", 1 if is_right else None))


def _give_up(scene: Scene, intent: Intent) -> None:
    describing.reveal(scene, describing.model(game_of(scene)), "")
    rounds.drop_out(scene, intent)


def _no_fouls(scene: Scene, _: Intent) -> None:
    scene.say("architect.no_fouls")


_ANY_STEP: Routes = {
    **dict.fromkeys(("foul", "own_up"), _no_fouls),
    "repeat": _again,
    "resume": manners.resume,
    "pause": manners.hold,
    "give_up": _give_up,
}
# "Finished" before the last brick is about the brick in hand.
BY_MOMENT: dict[str, Routes] = {
    "describing": {
        **_ANY_STEP,
        **dict.fromkeys(("next", "ready", "finished", "okay", "yes", "had_it", "outcome", "overrule"), _next),
        **dict.fromkeys(("fell", "restart_round"), _from_the_start),
        **dict.fromkeys(("wrong", "no"), _again),
        "go_back": _back,
        "speech_rate": _pace,
        "which_brick": _which_brick,
    },
    "guess": {
        **_ANY_STEP,
        **dict.fromkeys(("word", "ready", "pass", "next", "give_up", "finished", "had_it"), _guessed),
    },
    "check": {
        **_ANY_STEP,
        **dict.fromkeys(("yes", "okay", "no", "had_it", "finished", "wrong", "fell", "outcome", "overrule"), _checked),
        **dict.fromkeys(("ready", "next"), _again),
    },
}
