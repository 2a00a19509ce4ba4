"""The house rule that two words are one."""

from engine.connecteam.game import Game
from engine.connecteam.variants import MISSION_NAMES
from engine.table import require
from grammars import slots
from grammars.intents import Intent
from grammars.words import normalise, same_word
from host.dialogue.hosting import Scene
from host.messages import RefereeQuestion

MOST_RULES = 100


def in_force(scene: Scene, game: Game) -> tuple[tuple[str, str], ...]:
    return scene.household.same_words if scene.family or game.variant not in MISSION_NAMES.values() else ()


def set_rule(scene: Scene, intent: Intent[slots.SameWords]) -> None:
    game, rules = scene.game if isinstance(scene.game, Game) else None, scene.household.same_words
    said = game.turns[-1].words if game and game.turns else ()
    latest = rules[-1] if rules else ()
    words = tuple(map(normalise, intent.slots.get("words", ()))) or (said if intent.slots["on"] else latest)
    require(len(words) == 2, "which_words" if intent.slots["on"] else "no_such_rule")
    pair = (words[0], words[1])
    others = tuple(rule for rule in rules if not _are(pair, rule))
    if same_word(*pair):
        scene.say("house.same_already", words=pair)
    elif not intent.slots["on"]:
        require(others != rules, "no_such_rule")
        scene.set_household(same_words=others)
        scene.say("house.same_words_off", words=pair)
    else:
        scene.set_household(same_words=(*others, pair)[-MOST_RULES:])
        scene.say("house.same_words_on", words=pair)
        if game and not in_force(scene, game):
            scene.say("house.not_in_campaign")
        elif game and len(said) == 2 and game.turns[-1].verdict == "miss" and _are(said, pair):
            correction = Intent("overrule", {"verdict": "match", "close": True})
            scene.queue.appendleft(Intent("mend_turn", {"turns": (len(game.turns) - 1,), "intent": correction}))


def _are(said: tuple[str, ...], pair: tuple[str, str]) -> bool:
    return RefereeQuestion(same_words=(pair,)).agree(*said)
