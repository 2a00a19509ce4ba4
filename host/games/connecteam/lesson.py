"""The steps of the Connec'Team lesson, and its practice pile."""

from collections.abc import Mapping

from engine.connecteam.variants import has_help_cards
from grammars.lines import entry
from host.dialogue import teaching
from host.dialogue.hosting import Scene
from host.dialogue.naming import player
from host.games.connecteam import standing
from host.games.connecteam.flow import game_of, set_flow
from host.messages import RefereeQuestion, Ruling


def steps(scene: Scene) -> list[str]:
    game = game_of(scene)
    skipped = {
        "practice": game.dealing == "partner" or not scene.fresh,
        "help_cards": not has_help_cards(game.rules, game.players),
        "piles": game.dealing != "box",
    }
    return [step for step in entry("lesson.steps.connecteam") if not skipped.get(step)]


def fields(scene: Scene) -> Mapping[str, object]:
    game = game_of(scene)
    cards = entry("lesson.practice_cards")
    return {"cards": cards, "pair": player(scene, *game.pair), "hands": standing.hands(game.players)}


def practice_question() -> RefereeQuestion:
    return RefereeQuestion(tuple(entry("lesson.practice_cards")))


def practised(scene: Scene, ruling: Ruling) -> None:
    set_flow(scene, counting=False)
    if ruling.doubt == "silence":
        scene.say("lesson.practice_silence")
        return
    if ruling.verdict != "unsure":
        scene.play("match" if ruling.verdict == "match" else "miss")
    scene.say(f"lesson.practice_{ruling.verdict}")
    teaching.go_on(scene)
