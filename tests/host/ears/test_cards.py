import pytest

from host.ears._cards import Cards

CARDS = Cards(["living room", "fruit", "red"])


@pytest.mark.parametrize(("likelier", "than"), [("fruit", "lemon"), ("lemon", "whereas"), ("living room", "red room")])
def test_some_words_are_likelier_on_a_card(likelier, than):
    assert CARDS.log_chance(likelier) > CARDS.log_chance(than)


def test_a_card_that_the_box_has_shown_is_expected_again():
    assert CARDS.including(["Gizmo"]).log_chance("gizmo") > CARDS.log_chance("gizmo") + 5


@pytest.mark.parametrize(
    ("heard", "meant"),
    [("living room red", "living room, red"), ("fruit, read", "fruit, red"), ("fruit in red", "fruit and red")],
)
def test_a_misheard_pile_has_the_real_one_among_its_alternatives(heard, meant):
    assert meant in CARDS.alternatives(heard)
