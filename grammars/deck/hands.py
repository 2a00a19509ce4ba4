"""Drawing cards for a hand. A hand of three is too small to trust to luck, so most cards suit one that is about."""

import random
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache

from grammars.deck.answers import obvious_answers
from grammars.deck.cards import Deck, builtin_deck, children_answers
from grammars.deck.dealer import HARDEST, builtin_candidates

SHARE_THAT_SUITS = 0.8
CARDS_STUDIED = 20  # of a user's deck, in looking for one that suits: each costs a few milliseconds


def draw(deck: Deck, rng: random.Random, used: Collection[str], lone: Sequence[str], *, children: bool = False) -> str:
    """A card that is not `used`. `lone` are cards that want a partner, the most pressing first."""
    is_builtin = deck == builtin_deck()
    partners = _partners(children) if is_builtin else {}
    cards = sorted(partners) if is_builtin else list(deck.cards)
    unused = [card for card in cards if card not in used] or cards
    unused = rng.sample(unused, len(unused))
    for wanted in (card for card in lone if rng.random() < SHARE_THAT_SUITS):
        if not is_builtin:
            answers = obvious_answers(wanted).keys()
            return next((card for card in unused[:CARDS_STUDIED] if answers & obvious_answers(card).keys()), unused[0])
        if suited := [card for card in unused if card in partners.get(wanted, ())]:
            return suited[0]
    return max(unused[:3], key=lambda card: len(partners.get(card, ())))


@cache
def _partners(children: bool) -> dict[str, set[str]]:
    """For each card, those that make a fair pile with it."""
    piles = (
        [cards[:2] for cards in children_answers().values()]
        if children
        else [one.cards for one in builtin_candidates(2) if one.rung < HARDEST]
    )
    partners = defaultdict(set)
    for first, second in piles:
        partners[first].add(second)
        partners[second].add(first)
    return dict(partners)
