"""Builds the table of what people really answer to a card, and scores the prior on other people's associations."""

import argparse
import csv
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from grammars.words import prior
from grammars.words.text import normalise
from tools.lexicon.__main__ import write_table

Cell = tuple[str, str, float]  # a card, an answer, and its weight

# Cards that stand for a category or a property, where they are not simply its name.
CARDS_FOR = {
    **{"colour": "color", "part of the body": "body", "part of the face": "face", "musical instrument": "instrument"},
    **{
        "farm animal": "farm",
        "gemstone": "gem",
        "jewellery": "jewelry",
        "dairy product": "dairy",
        "clothing": "clothes",
    },
    **{"kitchen utensil": "kitchen", "kitchen appliance": "appliance", "camping equipment": "camping"},
    **{"room in a house": "room", "reading material": "reading", "family relationship": "family", "profession": "job"},
    **{"a_tool": "tool", "a_toy": "toy", "an_animal": "animal", "edible": "food", "electrical": "electric"},
    **{"flies": "flying", "swims": "swimming", "large": "big", "light_weight": "light", "lives_in_water": "water"},
    **{"used_for_cleaning": "cleaning", "used_for_cooking": "cooking", "used_for_music": "music", "pairs": "pair"},
    **{"used_for_transportation": "transport", "worn_on_feet": "on your feet", "produces_noise": "noisy"},
}


def categories(corpora: Path) -> Iterator[Cell]:
    """Banks and Connell asked for all the members of a category. A table gives one, so the early ones count most."""
    with next((corpora / "category-norms").rglob("production_norm_data.csv")).open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            yield row["category"], row["category.member"], int(row["prod.freq"]) / float(row["mean.rank"]) ** 0.5


def properties(corpora: Path) -> Iterator[Cell]:
    """Forbes, Holtzman and Choi asked only whether a thing has a property, so familiar things count most."""
    known = prior.meanings()
    with (corpora / "physical-commonsense/data/pc/abstract.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            thing = row.pop("objectUID").split("_")[0]
            for name in (name for name, has in row.items() if has == "1" and thing in known.places):
                yield name, thing, float(known.plain[known.places[thing]]) ** 0.5


def table(corpora: Path) -> dict[str, str]:
    known = prior.meanings()
    rows: dict[str, Counter[str]] = defaultdict(Counter)
    for source in (categories, properties):
        weights: dict[str, dict[str, float]] = defaultdict(dict)
        for name, answer, weight in source(corpora):
            card, places = CARDS_FOR.get(name, name), known.places_of(normalise(answer))
            if "_" not in card and len(places) == 1:
                weights[normalise(card)][known.words[places[0]]] = weight
        for card, row in weights.items():
            rows[card].update({word: round(1000 * weight / sum(row.values())) for word, weight in row.items()})
    return {card: "\t".join(f"{word}:{n}" for word, n in (+row).most_common()) for card, row in rows.items()}


def associations(corpora: Path) -> Iterator[Cell]:
    """The University of South Florida's norms. They are only ever scored on, never shipped."""
    for path in sorted((corpora / "Word-Association").rglob("A Appendix/*.txt")):
        for row in csv.reader(path.read_text(encoding="latin-1").lower().splitlines(), skipinitialspace=True):
            if len(row) > 5 and row[4].isdigit():
                yield row[0], row[1], int(row[4])


def score(corpora: Path, share: float) -> tuple[int, float]:
    """The cards that both sets of norms have, and the mean log-probability of an answer to them."""
    known, cards, logs, counts = prior.meanings(), set(), [], []
    for card, answer, people in associations(corpora):
        if card in prior.shipped_norms() and len(places := known.places_of(answer)) == 1:
            cards.add(card)
            logs.append(
                np.log(0.95 * prior.called_to_mind_with(card, share)[places[0]] + 0.05 * known.plain[places[0]])
            )
            counts.append(people)
    return len(cards), float(np.average(logs, weights=counts))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.lexicon.norms", description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder laid out as docs/training.md says")
    corpora = parser.parse_args().corpora
    write_table("norms", table(corpora))
    for share in (0, 0.1, 0.2, 0.3, 0.5) if (corpora / "Word-Association").is_dir() else ():
        print("with a share of {}: {} cards, {:.3f}".format(share, *score(corpora, share)))


if __name__ == "__main__":
    main()
