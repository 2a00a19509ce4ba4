import pytest

from grammars.words.text import ARTICLES
from host.ears.cards import Cards

CARDS = Cards(["living room", "fruit", "red", "around the neck"])


@pytest.mark.parametrize(("likelier", "than"), [("fruit", "lemon"), ("lemon", "whereas"), ("living room", "red room")])
def test_some_words_are_likelier_on_a_card(likelier, than):
    assert CARDS.log_chance(likelier) > CARDS.log_chance(than)


def test_a_card_that_the_box_has_shown_is_expected_again():
    assert CARDS.including(["Gizmo"]).log_chance("gizmo") > CARDS.log_chance("gizmo") + 5


@pytest.mark.parametrize(
    ("heard", "meant"),
    [
        ("living room red", "living room, red"),
        ("fruit, read", "fruit, red"),
        ("fruit in red", "fruit and red"),
        ("fruit a red", "fruit and red"),
        ("read around the neck", "red, around the neck"),
        ("read and a fruit", "red and a, fruit"),
        ("a fruit, read", "a, fruit, red"),
    ],
)
def test_a_misheard_pile_has_the_real_one_among_its_alternatives(heard, meant):
    assert meant in CARDS.alternatives(heard)


@pytest.mark.parametrize("talk", ["stop ticking the table", "answer the phone", "run a bath", "peel an orange"])
def test_commas_do_not_make_a_pile_of_a_sentence(talk):
    """The grammar would pass over the article, and take the words on either side of it for cards."""
    items = [item for text in CARDS.alternatives(talk) for item in text.split(", ")[1:-1]]
    assert items and ARTICLES.isdisjoint(items)
