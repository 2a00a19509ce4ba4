"""The steps of the Connec'Team lesson, and its practice pile, played against the host."""

from collections.abc import Mapping

from engine.connecteam.variants import has_help_cards
from grammars.speaking.lines import entry
from grammars.words import same_word
from host.dialogue import teaching
from host.dialogue.hosting import Scene
from host.dialogue.naming import player
from host.games.connecteam.flow import game_of, set_flow
from host.messages import RefereeQuestion, Ruling


def steps(scene: Scene) -> list[str]:
    game = game_of(scene)
    skipped = {
        "practice": not scene.fresh,
        "count": scene.sitting.table.is_solo,
        "help_cards": not has_help_cards(game.rules, game.players),
        **dict.fromkeys(("lay_first", "lay_second", "lay_rest"), game.dealing != "box"),
    }
    return [step for step in entry("lesson.steps.connecteam") if not skipped.get(step)]


def fields(scene: Scene) -> Mapping[str, object]:
    game = game_of(scene)
    cards = entry("lesson.practice_cards")
    first, second = (player(scene, seat) for seat in game.pair)
    you = entry("lesson.you") if scene.sitting.table.is_solo else first
    return {"cards": cards, "you": you, "first": first, "second": second}


def practice_question() -> RefereeQuestion:
    return RefereeQuestion(tuple(entry("lesson.practice_cards")), players=1)


def practised(scene: Scene, ruling: Ruling) -> None:
    set_flow(scene, counting=False)
    if ruling.doubt == "silence":
        scene.say("lesson.practice_silence")
        return
    own = entry("lesson.practice_word")
    if not ruling.words:
        scene.say("lesson.practice_unsure", own=own)
    else:
        matched = any(same_word(word, own) for word in ruling.words)
        scene.play("match" if matched else "miss")
        scene.say("lesson.practice_match" if matched else "lesson.practice_miss", word=ruling.words[0], own=own)
    teaching.go_on(scene)
