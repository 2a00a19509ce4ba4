"""The dealt pile that comes by itself.

It is only on show until its count, and enters the game then. So overruling and undo still mean the last turn.
"""

import math

from engine.connecteam import moves
from engine.connecteam.game import Cards, Pile
from engine.table import require
from host.dialogue.hosting import Scene
from host.games.connecteam import own_play
from host.games.connecteam.flow import flow_of, game_of, set_flow

SECOND_THOUGHTS = 15.0  # seconds from a verdict in which "we matched" is about it, and not about the pile on show


def _next(scene: Scene) -> tuple[int, Cards] | None:
    game = game_of(scene)
    is_due = game.dealt and game.piles is not None and not (game.over or game.pile)
    return (len(game.turns), game.dealt[len(game.turns)]) if is_due else None


def on_show(scene: Scene) -> bool:
    return flow_of(scene).shown is not None and flow_of(scene).shown == _next(scene)


def comes_by_itself(scene: Scene) -> bool:
    return on_show(scene) or (scene.state.settings.auto_deal and _next(scene) is not None)


def in_view(scene: Scene) -> Pile | None:
    """The pile that the pair is thinking about."""
    upcoming = _next(scene)
    return Pile(upcoming[1], len(upcoming[1])) if upcoming and on_show(scene) else game_of(scene).pile


def show(scene: Scene) -> None:
    upcoming = _next(scene)
    if upcoming and comes_by_itself(scene) and not on_show(scene):
        set_flow(scene, shown=upcoming, shown_at=scene.now, counted=False, held=False, hints=0)
        scene.emit("pile", cards=list(upcoming[1]), size=len(upcoming[1]))


def turn_to(scene: Scene) -> None:
    set_flow(scene, shown_at=-math.inf)


def has_turned_to(scene: Scene) -> bool:
    return on_show(scene) and scene.began - flow_of(scene).shown_at > SECOND_THOUGHTS


def take(scene: Scene) -> None:
    """The turn is being played."""
    if comes_by_itself(scene):
        show(scene)
        scene.update(moves.choose_pile(game_of(scene), next_pile(scene)))


def next_pile(scene: Scene) -> Pile:
    game = game_of(scene)
    cards = game.dealt[len(game.turns)]
    # A game that was saved in format 1 has no word yet.
    own = game.host_word or (own_play.word_for(scene, game, cards, family=scene.family) if game.host else "")
    require(own or not own_play.speaks_in(game), "no_word")
    return Pile(cards, len(cards), own)
