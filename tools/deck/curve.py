"""How often simulated pairs match on dealt piles, with the curve and without it: `python -m tools.deck.curve`."""

import argparse
import random
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.connecteam import curve, moves
from engine.connecteam.game import Cards, Game, Pile
from grammars.deck import Dealer, builtin_deck
from grammars.words import same_word
from host.games.connecteam.no_box import SIZES
from tools.deck.players import Associations, Player

PAIRS = {
    "weak": Player(sharpness=1, slip=0.05),
    "middling": Player(sharpness=1, slip=0.02),
    "strong": Player(sharpness=2, slip=0.001),
    # These go by the norms alone, and take no notice of whether a card is true of their word.
    "weak, by association alone": Player(sharpness=4, slip=1),
    "strong, by association alone": Player(sharpness=8, slip=1),
}
HOUSEHOLDS, GAMES = 24, 5


def household(norms: Associations, player: Player, seed: int, fixed_rung: int | None) -> list[bool]:
    """Whether each turn of its games was a match."""
    rng, level, shown, matched = random.Random(seed), 0.0, list[Cards](), []
    for _ in range(GAMES):
        rungs = range(curve.RUNGS) if fixed_rung is None else [fixed_rung]
        ladder = tuple(Dealer(builtin_deck(), rng, avoid=shown).ladder(rng.sample(SIZES, len(SIZES)), rungs))
        game = replace(moves.new_game("connecteam", 2, rng), dealt=tuple(piles[0] for piles in ladder))
        game = moves.from_ladder(replace(game, ladder=ladder, level=level, piles=len(ladder)))
        while not game.over:
            game = _turn(game, norms, player, rng)
        level = curve.level(game)
        shown += game.dealt
        matched += [turn.verdict == "match" for turn in game.turns]
    return matched


def _turn(game: Game, norms: Associations, player: Player, rng: random.Random) -> Game:
    cards = game.dealt[len(game.turns)]
    words, chances = norms.chances(cards, player)
    is_match = same_word(*rng.choices(words, chances.tolist(), k=2))
    return moves.play_turn(moves.choose_pile(game, Pile(cards, len(cards))), "match" if is_match else "miss")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.deck.curve", description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder that holds Word-Association, as docs/training.md says")
    norms = Associations(parser.parse_args().corpora)
    for name, player in PAIRS.items():
        shares = [
            np.mean([household(norms, player, seed, rung) for seed in range(HOUSEHOLDS)]) for rung in (None, 0, 2, 4)
        ]
        curved, easiest, middle, hardest = (f"{share:.0%}" for share in shares)
        print(f"{name}: {curved} with the curve; {easiest}, {middle} and {hardest} on rungs 1, 3 and 5")


if __name__ == "__main__":
    main()
