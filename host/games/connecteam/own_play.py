"""The host as a player. Whatever it chooses, it chooses from the cards alone, and saves before anyone speaks."""

from dataclasses import replace

from engine.connecteam import moves
from engine.connecteam.game import Cards, Game, Turn
from engine.connecteam.tally import helpers
from grammars.deck import suggest
from grammars.deck.answers import fits_all, plain_answer, runner_up
from host.dialogue.hosting import Scene

MISSES_BEFORE_HELP = 2
LARGEST_PILE = 3  # that it makes


def speaks_in(game: Game, turn: Turn | None = None) -> bool:
    """In that turn, or else in the one that is due."""
    return game.host is not None and game.host in (*(turn or game).pair, (turn or game).helper)


def with_word(scene: Scene, game: Game, *, family: bool) -> Game:
    """For the next dealt pile."""
    if game.host is None or game.over or len(game.turns) >= len(game.dealt):
        return game
    return replace(game, host_word=word_for(scene, game, game.dealt[len(game.turns)], family=family))


def word_for(scene: Scene, game: Game, cards: Cards, *, family: bool) -> str:
    """The one that it laid a card towards, if that still fits. With a child it is the plainest, as the hints are."""
    aims = [one.aim for one in game.placed if one.aim and one.card in cards and fits_all(one.aim, cards)]
    chance = None if family else scene.chance("word", cards)
    words = (suggest(known, chance) for known in (cards, *((card,) for card in cards)))
    return aims[-1] if aims else next(filter(None, words), "")


def after_turn(scene: Scene, game: Game) -> Game:
    """It steps in for a pair that has missed twice, unless its Help card may yet have to pay for a miss."""
    game = with_word(scene, game, family=scene.family)
    if game.over or game.host not in helpers(game) or game.rules.misses_cost_help:
        return game
    misses = sum(turn.verdict != "match" for turn in game.turns if set(turn.pair) == set(game.pair))
    return moves.offer_help(game, game.host) if game.host and misses >= MISSES_BEFORE_HELP else game


def lay_card(game: Game) -> Game:
    """On the smallest pile that one of its cards gives a word, or else by itself."""
    hand = game.hand(game.drafter)
    for at, cards in sorted(enumerate(game.drafted), key=lambda numbered: len(numbered[1])):
        for card in hand if len(cards) < LARGEST_PILE else ():
            if word := plain_answer((*cards, card)):
                return moves.place_card(game, card, at, word)
    return moves.place_card(game, hand[0], len(game.drafted), suggest(hand[:1]) or "")


def explain(scene: Scene, game: Game) -> None:
    pile = game.turns[-1].pile
    laid = [one.card for one in game.placed if one.aim == pile.partner_word and one.card in pile.cards]
    key = "own.why" if fits_all(pile.partner_word, pile.cards) else "own.why_roughly"
    scene.say(key, word=pile.partner_word, cards=pile.cards)
    if laid:
        scene.say("own.why_laid", cards=laid)
    elif other := runner_up(pile.cards, pile.partner_word):
        scene.say("own.why_next", word=other)
