"""Lessons: a game explained in small steps while the table sets it up, with one practice pile."""

from engine.connecteam.game import Game as ConnecTeam
from engine.connecteam.variants import has_help_cards
from grammars.commands import Intent
from grammars.lines import duration, entry, line
from host.dialogue import games
from host.dialogue.connecteam import answers
from host.dialogue.connecteam import standing as connecteam_standing
from host.dialogue.naming import player
from host.dialogue.scene import Scene
from host.messages import RefereeQuestion, Ruling


def _steps(scene: Scene) -> list[str]:
    game = scene.sitting.game
    if not isinstance(game, ConnecTeam):
        return list(entry("lesson.steps.race" if game.rules.race else "lesson.steps.team3"))
    skipped = {
        "practice": game.dealing == "partner" or not scene.fresh,
        "help_cards": not has_help_cards(game.rules, game.players),
        "piles": game.dealing != "box",
    }
    return [step for step in entry("lesson.steps.connecteam") if not skipped.get(step)]


def practising(scene: Scene) -> bool:
    return scene.flow.lesson is not None and _steps(scene)[scene.flow.lesson] == "practice"


def practice_question() -> RefereeQuestion:
    return RefereeQuestion(tuple(entry("lesson.practice_cards")))


def begin(scene: Scene) -> None:
    _teach(scene, 0)


def next_step(scene: Scene, intent: Intent) -> None:
    if practising(scene) and intent.name != "next":
        answers.count(scene)
    else:
        _teach(scene, (scene.flow.lesson or 0) + 1)


def practised(scene: Scene, ruling: Ruling) -> None:
    scene.set_flow(counting=False)
    if ruling.doubt == "silence":
        scene.say("lesson.practice_silence")
        return
    if ruling.verdict != "unsure":
        scene.play("match" if ruling.verdict == "match" else "miss")
    scene.say(f"lesson.practice_{ruling.verdict}")
    _teach(scene, (scene.flow.lesson or 0) + 1)


def leave(scene: Scene, _: Intent | None = None) -> None:
    scene.set_flow(lesson=None, counting=False)
    if scene.fresh:
        games.standing(scene.sitting.game).opening(scene)
    scene.cue = True


def interrupt(scene: Scene) -> None:
    """The table has gone on with the game, so it needs only what was drawn for it."""
    scene.set_flow(lesson=None, counting=False, briefed=not scene.fresh)
    if scene.fresh and not isinstance(scene.game, ConnecTeam):
        games.standing(scene.sitting.game).opening(scene)


def _teach(scene: Scene, index: int) -> None:
    steps, game = _steps(scene), scene.sitting.game
    if index >= len(steps):
        scene.say("lesson.done")
        leave(scene)
        return
    scene.set_flow(lesson=index)
    scene.cue = False
    if isinstance(game, ConnecTeam):
        fields = {"pair": player(scene, *game.pair), "hands": connecteam_standing.hands(game.players)}
    else:
        fields = {
            "length": duration(scene.state.settings.round_seconds),
            "stars": line("team3.stars", stars=game.stars),
        }
    scene.say(f"lesson.{games.family(game)}.{steps[index]}", cards=entry("lesson.practice_cards"), **fields)
    if steps[index] != "practice":
        scene.say("lesson.go_on" if index else "lesson.how")
