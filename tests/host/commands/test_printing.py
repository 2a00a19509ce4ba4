import shutil
import subprocess

import pytest

from grammars.deck import Deck, builtin_deck
from grammars.speaking.guide import things_to_say
from host.commands.printing import PrintError, print_deck, print_guide
from host.commands.printing.blueprints import print_blueprints

pytestmark = pytest.mark.skipif(not shutil.which("pdftotext"), reason="poppler-utils is not installed")


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def text_of(path):
    return " ".join(run("pdftotext", "-raw", path, "-").split())


@pytest.mark.parametrize(("paper", "size"), [("a4", "(A4)"), ("letter", "(letter)")])
def test_the_deck_has_every_card(tmp_path, paper, size):
    print_deck(builtin_deck(), tmp_path / "deck.pdf", paper)
    text = text_of(tmp_path / "deck.pdf")
    assert size in run("pdfinfo", tmp_path / "deck.pdf")
    assert [card for card in builtin_deck().cards if f"IDEA {card} " not in text] == []
    assert (text.count("OBJECTIVE"), text.count("Streak"), text.count("HELP")) == (6, 2, 6)


def test_markup_on_a_card_stays_text(tmp_path):
    cards = ("<b>bold</b>", "**stars**", "{nb}", r"(a) \) Tj", "[x](y)", "crème brûlée")
    print_deck(Deck(cards), tmp_path / "deck.pdf", "a4")
    assert [card for card in cards if card not in text_of(tmp_path / "deck.pdf")] == []


def test_other_scripts_are_printed_in_a_system_font(tmp_path):
    if not shutil.which("fc-list") or not run("fc-list", ":charset=44f 3b8 141"):
        pytest.skip("no font with Cyrillic, Greek and Polish letters is installed")
    cards = ("кухня", "Θάλασσα", "Łódź")
    print_deck(Deck(cards), tmp_path / "deck.pdf", "a4")
    assert [card for card in cards if card not in text_of(tmp_path / "deck.pdf")] == []


def test_a_card_that_no_font_has_is_named_and_nothing_is_written(tmp_path):
    with pytest.raises(PrintError, match=r"odd.*install"):
        print_deck(Deck(("odd \U000f1234",)), tmp_path / "deck.pdf", "a4")
    assert not (tmp_path / "deck.pdf").exists()


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_the_guide_is_one_sheet_with_the_rules_the_wake_word_and_every_phrase(tmp_path, paper):
    print_guide(tmp_path / "guide.pdf", paper, "jarvis")
    text = text_of(tmp_path / "guide.pdf")
    assert run("pdftotext", tmp_path / "guide.pdf", "-").count("\f") == 2
    assert "without cards" in text and "Architect" in text
    assert "Jarvis" in text
    assert "Computer" not in text
    phrases = [phrase for section in things_to_say(short=True) for examples, _ in section.rows for phrase in examples]
    assert [phrase for phrase in phrases if phrase not in text] == []


def test_the_blueprints_are_numbered_and_list_their_bricks(tmp_path):
    print_blueprints(tmp_path / "blueprints.pdf", "a4", walls_seed=1)
    text = text_of(tmp_path / "blueprints.pdf")
    assert set(map(str, range(1, 109))) <= set(text.split())
    assert "5 short bricks (2 by 2 studs) and 5 long ones" in text


def test_the_picture_cards_are_numbered_after_the_walls(tmp_path):
    print_blueprints(tmp_path / "blueprints.pdf", "a4")
    text = text_of(tmp_path / "blueprints.pdf")
    assert set(map(str, range(109, 169))) <= set(text.split()) and "9 short bricks" in text


def test_bad_choices_name_the_mend(tmp_path):
    with pytest.raises(PrintError, match="a4 or letter"):
        print_guide(tmp_path / "guide.pdf", "a3", "computer")
    with pytest.raises(PrintError, match="--out"):
        print_guide(tmp_path / "missing" / "guide.pdf", "a4", "computer")
