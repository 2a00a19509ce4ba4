from pathlib import Path

import pytest

from host.messages import Foul, RefereeQuestion, Ruling
from host.referee.typed import rule_on_words

PILE = RefereeQuestion(("painting", "job"))
THREE = RefereeQuestion(("fruit", "red"), players=3)
# Cases in word_cases.tsv on which the lexicon and the label disagree.
DISAGREEMENTS = {
    "Napoleon / Napoleon",
    "Tarzan / Tarzan",
    "apple / appel",
    "boy / buoy",
    "chew / chew",
    "faun / fawn",
    "goes / goes",
    "hallow / hallow",
    "hummus / houmous",
    "kebab / kebob",
    "monologue / monolog",
    "pita / pitta",
    "yoghurt / yogourt",
}


@pytest.mark.parametrize(
    ("words", "question", "ruling"),
    [
        (["An Artist", "artists"], PILE, Ruling("match", ("artist", "artists"), unanimous=True)),
        (["artist", "painter"], PILE, Ruling("miss", ("artist", "painter"), unanimous=False)),
        (
            ["paintr", "painter"],
            PILE,
            Ruling("foul", ("paintr", "painter"), unanimous=True, foul=Foul("same_root", "painter", "painting")),
        ),
        (["plum", "cherry", "cherries"], THREE, Ruling("match", ("plum", "cherry", "cherries"), unanimous=False)),
        (["plum", "plum", "plums"], THREE, Ruling("match", ("plum", "plum", "plums"), unanimous=True)),
        (["plum", "plum"], THREE, Ruling("match", ("plum", "plum"), unanimous=False)),
        (["fruit", "plum", "plum"], THREE, Ruling("match", ("fruit", "plum", "plum"), unanimous=False)),
        (["Rome", "rome"], RefereeQuestion(names_allowed=True), Ruling("match", ("rome", "rome"), unanimous=True)),
        (["artist", " "], PILE, Ruling("unsure", ("artist",), doubt="lone")),
        (["?", "?"], PILE, Ruling("unsure", doubt="silence")),
    ],
)
def test_rulings(words, question, ruling):
    assert rule_on_words(words, question) == ruling


def test_model_labelled_cases():
    lines = Path(__file__).with_name("word_cases.tsv").read_text(encoding="utf-8").splitlines()
    cases = [line.split("\t") for line in lines if not line.startswith("#")]
    wrong = {
        words
        for words, card, verdict in cases
        if rule_on_words(words.split(" / "), RefereeQuestion((card,))).verdict != verdict
    }
    assert len(cases) > 1500
    assert wrong == DISAGREEMENTS
