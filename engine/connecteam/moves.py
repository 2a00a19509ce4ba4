"""Every change to a game of Connec'Team. Each gives the next game, or raises IllegalMove."""

import random
from dataclasses import replace
from typing import Any

from engine.connecteam import curve
from engine.connecteam.game import Amendment, Cards, Game, Pile, Placement, Recount, Turn, Verdict, check_players
from engine.connecteam.tally import tally, until
from engine.connecteam.variants import OBJECTIVE_CARDS, VARIANTS, Objective, has_help_cards, objective_deck
from engine.table import (
    exchanged,
    going_left,
    require,
    seats,
    split,
    stand_in,
    with_exchanged,
    with_newcomer,
    with_presence,
)

MOST_POINTS = 30


def new_game(variant: str, players: int, rng: random.Random, host_seat: int | None = None) -> Game:
    rules = VARIANTS[variant]
    check_players(rules, players, with_host=host_seat is not None)
    drawn = tuple(sorted(rng.sample(objective_deck(rules, players), rules.objectives), key=OBJECTIVE_CARDS.index))
    seating = split(players, rules.teams) if rules.teams > 1 else ()
    return Game(variant, players, drawn, seating=seating, host_seat=host_seat)


def set_objectives(game: Game, objectives: tuple[Objective, ...]) -> Game:
    require(not game.turns, "objectives_fixed")
    return replace(game, objectives=objectives)


def place_card(game: Game, card: str, pile: int, aim: str = "") -> Game:
    """From the hand of the player in turn, which is left a card short."""
    seat, hand = game.drafter, game.hand(game.drafter)
    require(game.piles is None and game.cards_to_place > 0, "not_drafting")
    require(card in hand, "not_on_offer")
    require(0 <= pile <= len(game.drafted), "no_such_pile")
    game = with_hand(game, seat, tuple(other for other in hand if other != card))
    return replace(game, placed=(*game.placed, Placement(card, pile, hand, seat, aim)))


def with_hand(game: Game, seat: int, hand: Cards) -> Game:
    return replace(game, hands=tuple(hand if one == seat else game.hand(one) for one in seats(game.players)), offer=())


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
    return replace(game, dealt=(*played, cards, *rest), pile=None, ladder=())


def swap_pile(game: Game, cards: Cards) -> Game:
    """Another dealt pile in place of the next, at no cost."""
    require(not game.over, "game_over")
    require(game.swapped_at != len(game.turns), "one_swap")
    return replace(_dealing_next(game, cards), pile=None, swapped_at=len(game.turns))


def _dealing_next(game: Game, cards: Cards) -> Game:
    return replace(game, dealt=(*game.dealt[: len(game.turns)], cards, *game.dealt[len(game.turns) + 1 :]))


def from_ladder(game: Game) -> Game:
    """The next pile becomes the one that suits how the table is doing."""
    if len(game.turns) >= len(game.ladder):
        return game
    rungs = game.ladder[len(game.turns)]
    return _dealing_next(game, rungs[min(curve.rung(game), len(rungs) - 1)])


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
    turn = Turn(game.pair, game.pile or Pile(), verdict, words, game.helper, unanimous, team=game.team)
    played = replace(game, turns=(*game.turns, turn), pile=None, helper=None, host_word="")
    return from_ladder(replace(played, active=_next_active(played)))


def _next_active(game: Game) -> int:
    """The last partner, of the next team where there are two."""
    circle = game.circles[game.turns[-1].team % len(game.circles)]
    return next((turn.pair[1] for turn in reversed(game.turns) if turn.pair[1] in circle), circle[0])


def mend_turn(game: Game, index: int = -1, **changes: Any) -> Game:
    """Change a turn in place. The score, objectives and payments follow by themselves."""
    require(game.turns, "no_turn_yet")
    turns = list(game.turns)
    turns[index] = replace(turns[index], **changes)
    return replace(game, turns=tuple(turns))


def amending(game: Game, index: int) -> Game:
    """Before a turn is mended. Undo takes the last turn back whole, but of an earlier one only the mending."""
    return game if index == len(game.turns) - 1 else _noted(game, index, game.turns[index])


def set_score(game: Game, score: int, team: int = 1) -> Game:
    require(game.piles is not None, "phase_one")
    require(0 <= score <= MOST_POINTS, "score_range", most=MOST_POINTS)
    require(team in seats(game.rules.teams), "no_such_team", teams=game.rules.teams)
    corrections = [*game.corrections, *[0] * game.rules.teams][: game.rules.teams]
    corrections[team - 1] = score - tally(replace(game, corrections=())).scores[team - 1]
    return replace(_noted(game), corrections=tuple(corrections))


def _noted(game: Game, index: int = 0, turn: Turn | None = None) -> Game:
    note = Amendment(len(game.turns), len(game.recounts), game.pile is not None, game.corrections, index, turn)
    return replace(game, amendments=(*game.amendments, note))


def mend_helper(game: Game, seat: int, index: int = -1) -> Game:
    """Somebody helped in a turn, and says so only now."""
    require(game.turns, "no_turn_yet")
    turn = game.turns[index]
    require(has_help_cards(game.rules, game.players), "no_help_cards")
    require(seat not in turn.pair, "helper_in_pair", seat=seat)
    require(turn.helper in (None, seat), "one_helper", seat=turn.helper or 0)
    require(seat == turn.helper or seat in tally(game).help_cards, "help_spent", seat=seat)
    return mend_turn(replace(game, helper=None if game.helper == seat else game.helper), index, helper=seat)


def claim(game: Game, objective: Objective) -> Game:
    require(objective in tally(game).met, "objective_not_met")
    return mend_turn(game, claim=objective)


def pay(game: Game, seat: int, index: int = -1) -> Game:
    could_pay = tally(until(game, index)).could_pay
    require(could_pay, "nothing_to_pay")
    require(seat in could_pay, "cannot_pay", seat=seat)
    return mend_turn(game, index, payer=seat)


def own_up(game: Game) -> Game:
    require(game.rules.silent_phases, "talk_allowed")
    return game if game.talked_at is not None else replace(game, talked_at=len(game.turns))


def set_present(game: Game, seat: int, present: bool) -> Game:
    if not present and (other := stand_in(game.circles, seat, game.away, 2)):
        game = exchange(game, seat, other)
    return _seated(replace(game, away=with_presence(game.away, seat, present)))


def join(game: Game) -> Game:
    """One more player, in the last seat. The piles and targets stay."""
    seat = game.players + 1
    require(seat <= VARIANTS["two_teams"].most_players, "table_full")
    seating = with_newcomer(game.seating, seat, game.away) if game.seating else ()
    return _seated(replace(game, players=seat, joined=game.joined + 1, seating=seating))


def exchange(game: Game, one: int, other: int) -> Game:
    """Two players change places. The turn stays where it is on the table."""
    seating = with_exchanged(game.circles, one, other)
    return _seated(replace(game, seating=seating, active=exchanged(game.active, one, other)))


def pair_up(game: Game, first: int, second: int) -> Game:
    """They play next, and sit side by side from now on."""
    require(first != second, "same_player")
    game = give_turn(set_present(game, second, True), first)
    circle = game.circles[game.team - 1]
    return exchange(game, going_left(circle, first, game.away)[1], second)


def give_turn(game: Game, seat: int) -> Game:
    return _seated(replace(game, active=seat, away=with_presence(game.away, seat, True)))


def undo(game: Game) -> Game:
    """Take back the latest of: the ending, a mending, a recount, the turn under way, owning up, a turn, a card laid."""
    if game.stopped:
        return replace(game, stopped=False)
    note = game.amendments[-1] if game.amendments else None
    if (
        note
        and (note.turns, note.recounts) == (len(game.turns), len(game.recounts))
        and note.had_pile >= bool(game.pile)
    ):
        game = mend_turn(game, note.index, **vars(note.turn)) if note.turn else game
        return replace(game, corrections=note.corrections, amendments=game.amendments[:-1])
    recount = game.recounts[-1] if game.recounts else None
    if recount and recount.turns == len(game.turns) and game.pile in (None, recount.pile):
        return replace(game, piles=recount.piles, pile=recount.pile, recounts=game.recounts[:-1])
    if game.pile or game.helper not in (None, game.host):
        return replace(game, pile=None, helper=None)
    if game.talked_at is not None and game.talked_at >= len(game.turns):
        return replace(game, talked_at=None)
    if game.turns:
        last = game.turns[-1]
        return replace(game, turns=game.turns[:-1], active=last.pair[0], helper=None, host_word=last.pile.partner_word)
    if game.placed:
        return _card_taken_back(game)
    require(game.piles is not None and not game.dealt, "nothing_to_undo")
    return replace(game, piles=None)


def _card_taken_back(game: Game) -> Game:
    """A player's, with any that the host laid after it."""
    last = game.placed[-1]
    game = replace(game, placed=game.placed[:-1], dealt=(), piles=None, helper=None, host_word="", recounts=())
    game = with_hand(game, last.seat or game.drafter, last.offer)
    return _card_taken_back(game) if last.seat == game.host and game.placed else game


def _seated(game: Game) -> Game:
    """A helper who has left, or is now in the pair, keeps their card."""
    return replace(game, helper=None) if game.helper in (*game.pair, *game.away) else game
