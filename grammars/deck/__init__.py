"""Idea cards for playing with no box: the built-in deck, users' decks, dealing, and the host's own answers."""

from grammars.deck.answers import obvious_answers, suggest
from grammars.deck.cards import Deck, builtin_deck
from grammars.deck.dealer import Dealer
from grammars.deck.files import DeckError, load_deck

__all__ = ["Dealer", "Deck", "DeckError", "builtin_deck", "load_deck", "obvious_answers", "suggest"]
