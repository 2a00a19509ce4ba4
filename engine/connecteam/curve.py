"""How hard the next dealt pile should be. It follows from the turns, so an undo or a mended turn corrects it."""

from engine.connecteam.game import Game

RUNGS = 5
# With these steps a table that can climb settles where it matches a little over half of its piles.
AFTER_MATCH, AFTER_MISS = 1.0, -1.25
WARM_UP = (0, 3)  # the highest rung for each of a game's first piles
HARD_LEVEL = 3.0  # the least that a game begins at when the table asks for hard piles


def level(game: Game) -> float:
    reached = game.level
    for turn in game.turns:
        reached = min(max(reached + (AFTER_MISS if turn.verdict == "miss" else AFTER_MATCH), 0), RUNGS - 1)
    return round(reached, 2)


def rung(game: Game) -> int:
    highest = WARM_UP[len(game.turns)] if len(game.turns) < len(WARM_UP) and not game.hard else RUNGS - 1
    return min(round(level(game)), highest)
