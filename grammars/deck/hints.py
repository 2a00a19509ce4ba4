"""What the deck knows about answers: clues to one, and whether two are alike."""

from collections.abc import Sequence

from grammars.deck.answers import suggest
from grammars.deck.cards import builtin_answers, children_answers
from grammars.words import normalise
from grammars.words.prior import meanings

ALIKE = 0.64  # the cosine between two words' vectors, from which they are nearly the same thing


def further_cards(cards: Sequence[str]) -> tuple[str, ...]:
    """Cards that are true of the pile's plainest answer and are not in it, the simplest first."""
    word = suggest(cards) or ""
    true_of = children_answers().get(word) or builtin_answers().get(word, ())
    return tuple(card for card in true_of if normalise(card) not in map(normalise, cards))


def are_alike(one: str, other: str) -> bool:
    known = meanings()
    places = [known.places_of(normalise(word)) for word in (one, other)]
    if any(len(found) != 1 for found in places):
        return False
    return float(known.vectors[places[0][0]] @ known.vectors[places[1][0]]) >= ALIKE
