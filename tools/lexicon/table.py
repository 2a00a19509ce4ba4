"""The table of typical answers: associations.tsv, with descriptions.tsv and the built-in deck turned round."""

import math
from pathlib import Path

from grammars.words.text import normalise, parts
from tools.lexicon.sources import read_rows

ASSOCIATIONS = Path(__file__).with_name("associations.tsv")
DESCRIPTIONS = Path(__file__).with_name("descriptions.tsv")
DECK = Path(__file__).parents[2] / "grammars/deck/answers.tsv"
DESCRIPTION_WEIGHT = 0.07


def read_table() -> list[tuple[list[str], dict[str, float]]]:
    """Each row's cards, and a weight for each of its answers."""
    rows: list[tuple[list[str], dict[str, float]]] = [
        (cards.split(", "), {word: (rank + 6) ** -0.8 for rank, word in enumerate(answers.split())})
        for cards, answers in read_rows(ASSOCIATIONS)
    ]
    by_card = {card: answers for cards, answers in reversed(rows) for card in cards}
    for answer, cards in read_rows(DECK) + read_rows(DESCRIPTIONS):
        for rank, card in enumerate(map(normalise, cards.split(", "))):
            if card not in by_card:
                by_card[card] = {}
                rows.append(([card], by_card[card]))
            by_card[card][answer] = math.hypot(by_card[card].get(answer, 0), DESCRIPTION_WEIGHT / (1 + rank / 3))
    # Rows are near to even, since a word that stands on every list is not said that much more often.
    return [(cards, {word: weight**0.8 for word, weight in row.items()}) for cards, row in rows if len(row) >= 5]


def table_words() -> set[str]:
    """Every word on either side of the table."""
    return {word for cards, answers in read_table() for word in (*answers, *parts(" ".join(cards)))}
