"""What the host says as the Architect, at each point of a round."""

from collections import Counter
from functools import cache

from engine.team3.blueprints import LONG, SHORT
from engine.team3.game import Game
from engine.team3.things import Thing, thing
from grammars.language import load
from grammars.speaking.lines import entry, line
from grammars.words import normalise, same_word
from grammars.words.text import content_words
from host.dialogue.hosting import Scene
from host.dialogue.naming import player
from host.games.team3 import directions
from host.games.team3.flow import game_of


def model(game: Game) -> Thing:
    return thing(game.cards_called[-1])


def stage(game: Game) -> str:
    assert game.attempt
    beyond = game.attempt.step - len(model(game).bricks)
    return "describing" if beyond <= 0 else "guess" if beyond == 1 else "check"


def call_builder(scene: Scene) -> None:
    game = game_of(scene)
    used = Counter(brick.length for brick in model(game).bricks)
    bricks = [
        line(f"architect.{key}", n=used[length]) for key, length in (("short", SHORT), ("long", LONG)) if used[length]
    ]
    if game.players > 1:
        scene.say("architect.builder", player=player(scene, game.roles()["builder"]))
    scene.say("architect.take", bricks=bricks)


def cue(scene: Scene) -> None:
    game = game_of(scene)
    assert game.attempt
    bricks, step = model(game).bricks, game.attempt.step
    if stage(game) == "guess":
        scene.say("architect.guess")
    elif stage(game) == "check":
        scene.say("architect.check", look=entry(f"things.{model(game).name}.look"))
    else:
        scene.say(
            "architect.last_step" if step == len(bricks) else "architect.step", step=directions.step(bricks, step - 1)
        )
        if step <= 2 or step == len(bricks):
            scene.say("architect.say_finished" if step == len(bricks) else f"architect.tip_{step}")


@cache
def likely_guesses() -> tuple[str, ...]:
    """For the ears. Every design's name is among them, so that none is favoured for being the right one."""
    names = [known["name"] for known in entry("things").values()]
    return tuple(form.format(thing=name).lower() for form in load("addressing")["moves"]["guess"] for name in names)


def reveal(scene: Scene, card: Thing, guess: str) -> None:
    known = entry(f"things.{card.name}")
    names = [content_words(normalise(name))[-1] for name in (known["name"], *known["also"])]
    is_right = any(same_word(word, name) for word in content_words(normalise(guess)) for name in names)
    key = "right" if is_right else "wrong" if 0 < len(guess.split()) <= 2 else "reveal"
    scene.say(f"architect.{key}", thing=known["name"], guess=guess)
