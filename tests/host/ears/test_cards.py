import pytest

from host.ears.cards import Cards

CARDS = Cards(["living room", "fruit", "red", "around the neck"])


@pytest.mark.parametrize(("likelier", "than"), [("fruit", "lemon"), ("lemon", "whereas"), ("living room", "red room")])
def test_some_words_are_likelier_on_a_card(likelier, than):
    assert CARDS.log_chance(likelier) > CARDS.log_chance(than)


def test_a_card_that_the_box_has_shown_is_expected_again():
    assert Cards([], ["Gizmo"]).log_chance("gizmo") > CARDS.log_chance("gizmo") + 5
