"""Every change to a game of Connec'Team. Each gives the next game, or raises IllegalMove."""

import random
from dataclasses import replace
from typing import Any

from engine.connecteam.game import Cards, Game, Pile, Placement, Recount, Turn, Verdict, check_players
from engine.connecteam.tally import tally
from engine.connecteam.variants import OBJECTIVE_CARDS, VARIANTS, Objective, has_help_cards, objective_deck
from engine.table import require, with_presence


def new_game(variant: str, players: int, rng: random.Random) -> Game:
    rules = VARIANTS[variant]
    check_players(rules, players)
    drawn = rng.sample(objective_deck(rules, players), rules.objectives)
    return Game(variant, players, tuple(sorted(drawn, key=OBJECTIVE_CARDS.index)))


def set_objectives(game: Game, objectives: tuple[Objective, ...]) -> Game:
    require(not game.turns, "objectives_fixed")
    return replace(game, objectives=objectives)


def place_card(game: Game, card: str, pile: int) -> Game:
    require(game.piles is None and game.cards_to_place > 0, "not_drafting")
    require(0 <= pile <= len(game.drafted), "no_such_pile")
    return replace(game, placed=(*game.placed, Placement(card, pile, game.offer)), offer=())


def set_piles(game: Game, count: int) -> Game:
    """End phase one, or correct the count. More piles reopen a finished game; as many as were played end one."""
    if game.piles not in (None, count):
        game = replace(game, recounts=(*game.recounts, Recount(len(game.turns), game.piles or 0, game.pile)))
    if count == len(game.turns):
        return replace(game, piles=count, pile=None, helper=None)
    return replace(game, piles=count, stopped=False)


def choose_pile(game: Game, pile: Pile) -> Game:
    require(not game.over, "game_over")
    return replace(game, pile=pile)


def bring_forward(game: Game, cards: Cards) -> Game:
    """Play this dealt pile next. One that was in hand goes back among the rest."""
    played, rest = game.dealt[: len(game.turns)], list(game.dealt[len(game.turns) :])
    require(cards in rest, "not_left")
    rest.remove(cards)
    return replace(game, dealt=(*played, cards, *rest), pile=None)


def offer_help(game: Game, seat: int) -> Game:
    require(not game.over, "game_over")
    require(has_help_cards(game.rules, game.players), "no_help_cards")
    require(seat not in game.pair, "helper_in_pair", seat=seat)
    require(seat not in game.away, "player_away", seat=seat)
    require(seat in tally(game).help_cards, "help_spent", seat=seat)
    if game.helper not in (None, seat):
        require(False, "one_helper", seat=game.helper or 0)
    return replace(game, helper=seat)


def play_turn(game: Game, verdict: Verdict, words: tuple[str, ...] = (), unanimous: bool = False) -> Game:
    require(not game.over, "game_over")
    require(game.piles is not None, "phase_one")
    turn = Turn(game.pair, game.pile or Pile(), verdict, words, game.helper, unanimous)
    return replace(game, turns=(*game.turns, turn), active=game.pair[1], pile=None, helper=None)


def mend_turn(game: Game, **changes: Any) -> Game:
    """Change the last turn in place. The score, objectives and payments follow by themselves."""
    require(game.turns, "no_turn_yet")
    return replace(game, turns=(*game.turns[:-1], replace(game.turns[-1], **changes)))


def mend_helper(game: Game, seat: int) -> Game:
    """Somebody helped in the last turn, and says so only now."""
    require(game.turns, "no_turn_yet")
    last = game.turns[-1]
    offer_help(replace(game, turns=game.turns[:-1], active=last.pair[0], helper=last.helper, stopped=False), seat)
    return _seated(mend_turn(replace(game, helper=None if game.helper == seat else game.helper), helper=seat))


def claim(game: Game, objective: Objective) -> Game:
    require(objective in tally(game).met, "objective_not_met")
    return mend_turn(game, claim=objective)


def pay(game: Game, seat: int) -> Game:
    require(tally(game).could_pay, "nothing_to_pay")
    require(seat in tally(game).could_pay, "cannot_pay", seat=seat)
    return mend_turn(game, payer=seat)


def own_up(game: Game) -> Game:
    require(game.rules.silent_phases, "talk_allowed")
    return game if game.talked_at is not None else replace(game, talked_at=len(game.turns))


def set_present(game: Game, seat: int, present: bool) -> Game:
    return _seated(replace(game, away=with_presence(game.away, seat, present)))


def give_turn(game: Game, seat: int) -> Game:
    return _seated(replace(game, active=seat, away=with_presence(game.away, seat, True)))


def undo(game: Game) -> Game:
    """Take back the latest of: ending the game, a recount, the turn under way, owning up, a turn, a drafted card."""
    if game.stopped:
        return replace(game, stopped=False)
    recount = game.recounts[-1] if game.recounts else None
    if recount and recount.turns == len(game.turns) and game.pile in (None, recount.pile):
        return replace(game, piles=recount.piles, pile=recount.pile, recounts=game.recounts[:-1])
    if game.pile or game.helper:
        return replace(game, pile=None, helper=None)
    if game.talked_at is not None and game.talked_at >= len(game.turns):
        return replace(game, talked_at=None)
    if game.turns:
        return replace(game, turns=game.turns[:-1], active=game.turns[-1].pair[0])
    if game.placed:
        return replace(game, placed=game.placed[:-1], offer=game.placed[-1].offer, dealt=(), piles=None)
    require(game.piles is not None and not game.dealt, "nothing_to_undo")
    return replace(game, piles=None)


def _seated(game: Game) -> Game:
    """A helper who has left, or is now in the pair, keeps their card."""
    return replace(game, helper=None) if game.helper in (*game.pair, *game.away) else game
