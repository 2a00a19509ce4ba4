"""The table of typical answers: associations.tsv, together with the built-in deck read from card to answer."""

from collections import Counter
from pathlib import Path

from grammars.words.text import normalise, parts
from tools.lexicon.sources import read_rows

ASSOCIATIONS = Path(__file__).with_name("associations.tsv")
DECK = Path(__file__).parents[2] / "grammars/deck/answers.tsv"
DECK_WEIGHT = 0.04


def read_table() -> list[tuple[list[str], dict[str, float]]]:
    """Each row's cards, and a weight for each of its answers."""
    rows: list[tuple[list[str], dict[str, float]]] = [
        (cards.split(", "), Counter({word: (rank + 4) ** -0.9 for rank, word in enumerate(answers.split())}))
        for cards, answers in read_rows(ASSOCIATIONS)
    ]
    by_card = {card: answers for cards, answers in reversed(rows) for card in cards}
    for answer, cards in read_rows(DECK):
        for rank, card in enumerate(map(normalise, cards.split(", "))):
            if card not in by_card:
                by_card[card] = Counter()
                rows.append(([card], by_card[card]))
            by_card[card][answer] += DECK_WEIGHT / (1 + rank / 3)
    return [(cards, answers) for cards, answers in rows if len(answers) >= 5]


def table_words() -> set[str]:
    """Every word on either side of the table."""
    return {word for cards, answers in read_table() for word in (*answers, *parts(" ".join(cards)))}
