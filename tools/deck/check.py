"""Compare the built-in deck with what people really answer. docs/decks.md says where the three folders come from."""

import argparse
import csv
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from grammars.deck.cards import builtin_answers, children_answers
from grammars.words import fault
from grammars.words.sameness import forms

# A card of the deck, and what the people were asked about.
CATEGORIES = {
    **{card: card for card in ("bird", "clothing", "fish", "flower", "fruit", "furniture", "insect", "sport", "tree")},
    **{card: card for card in ("animal", "meat", "tool", "vegetable", "vehicle", "weather")},
    "instrument": "musical instrument",
    "job": "profession",
}
PROPERTIES = {
    **{card: card for card in ("cold", "dangerous", "expensive", "fast", "fragile", "hard", "heavy", "hot", "loud")},
    **{card: card for card in ("sharp", "shiny", "smelly", "tall", "wet")},
    "animal": "an_animal",
    "cleaning": "used_for_cleaning",
    "cooking": "used_for_cooking",
    "electric": "electrical",
    "flying": "flies",
    "food": "edible",
    "huge": "large",
    "instrument": "used_for_music",
    "on the wall": "found_on_walls",
    "on your feet": "worn_on_feet",
    "tool": "a_tool",
    "toy": "a_toy",
    "vehicle": "used_for_transportation",
}
COMMONEST = 5
CHILDS_AGE = 7.0  # a word learnt before this age is a six-year-old's

Finding = tuple[str, bool]  # what was checked, and whether people agree


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        return list(csv.DictReader(file))


def commonest_members(norms: list[dict[str, str]]) -> Iterator[Finding]:
    """Has the deck the legal one-word answers that people most often give for a category?"""
    known = set[str]().union(*map(forms, builtin_answers()))
    for card, category in CATEGORIES.items():
        members = sorted((row for row in norms if row["category"] == category), key=lambda row: -int(row["prod.freq"]))
        words = [word for row in members if " " not in (word := row["category.member"]) and not fault(word, [card])]
        yield from ((f"{card}: {word}", bool(forms(word) & known)) for word in words[:COMMONEST])


def childrens_words(norms: list[dict[str, str]]) -> Iterator[Finding]:
    ages = {row["category.member"]: float(row["AoA.Kuperman"]) for row in norms if row["AoA.Kuperman"] != "NA"}
    yield from ((f"{word} ({ages[word]:.1f})", ages[word] < CHILDS_AGE) for word in children_answers() if word in ages)


def true_cards(judged: list[dict[str, str]]) -> Iterator[Finding]:
    """Did people find the card true of its answer? Cases that they left open are passed over."""
    for row in judged:
        for card in builtin_answers().get(row["objectUID"], ()):
            if card in PROPERTIES and row[PROPERTIES[card]] in ("0", "1"):
                yield f"{row['objectUID']}: {card}", row[PROPERTIES[card]] == "1"


def linked_piles(folder: Path, answers: Mapping[str, tuple[str, ...]]) -> Iterator[Finding]:
    """In free association, did the answer call up one of its first two cards, or one of them the answer?"""
    links: dict[str, set[str]] = defaultdict(set)
    for path in folder.glob("ProgramResources/A Appendix/*.txt"):
        for line in path.read_text(encoding="latin-1").lower().splitlines():
            cue, *rest = line.split(", ")
            links[cue].update(*map(forms, rest[:1]))
    for word, cards in answers.items():
        if word in links:
            linked = (forms(card.lower()) & links[word] or word in links.get(card.lower(), ()) for card in cards[:2])
            yield word, any(linked)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("category_norms", "physical_commonsense", "word_association"):
        parser.add_argument(name, type=Path)
    folders = parser.parse_args()
    norms = _rows(folders.category_norms / "stimuli creation/data/production_norm_data.csv")
    checks = {
        "Commonest category members in the deck": commonest_members(norms),
        "Children's answers learnt before seven": childrens_words(norms),
        "Cards judged true of their answer": true_cards(_rows(folders.physical_commonsense / "data/pc/abstract.csv")),
    }
    for title, findings in checks.items():
        found = dict(findings)
        print(f"{title}: {sum(found.values())}/{len(found)}. Not: {', '.join(k for k in found if not found[k]) or '-'}")
    # These norms only measure, so what fails is not listed to be mended.
    for title, answers in (("Whole deck", builtin_answers()), ("Children's piles", children_answers())):
        found = dict(linked_piles(folders.word_association, answers))
        print(f"{title}, linked in free association: {sum(found.values())}/{len(found)}")


if __name__ == "__main__":
    main()
