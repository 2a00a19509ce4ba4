"""The host as the Architect, and the cards that show things."""

import re

import pytest

from engine.team3.blueprints import Brick, can_be_built, is_held, shape
from engine.team3.things import FIRST_THING, LAST_CARD, kit_for_things, thing, thing_numbers
from grammars.speaking.lines import entry
from grammars.words.numbers import NUMBERS
from host.games.team3 import directions
from host.messages import Heard

THINGS = [thing(number) for number in range(FIRST_THING, LAST_CARD + 1)]


def meant(name, laid):
    """The one brick that the words can stand for."""
    if name == "the last one":
        return laid[-1]
    side, row = re.fullmatch(r"the (left |right |middle |)brick in (.*)", name).groups()
    named = {"the bottom row": 0, "the top row": max(one.row for one in laid)}
    fellows = sorted(one for one in laid if one.row == named.get(row, NUMBERS.get(row.split()[1], 0) - 1))
    [brick] = {"": fellows, "left ": fellows[:1], "right ": fellows[-1:], "middle ": fellows[1:-1]}[side]
    return brick


def build(steps):
    """As a Builder would, from the words alone."""
    laid = []
    for said in steps:
        length = {"short": 2, "long": 4}[re.search(r"[Aa] (short|long) brick", said)[1]]
        studs = NUMBERS[found[1]] if (found := re.search(r"(\w+) studs?\b", said)) else 0
        if found := re.search(r"to the (left|right) of (.*?), (touching it|with a gap)", said):
            other = meant(found[2], laid)
            assert "touching" in said or ("on the table" in said and other.row == 0)
            laid.append(
                Brick(other.row, other.right + studs if found[1] == "right" else other.left - studs - length, length)
            )
        elif found := re.search(r"goes on (.*?), (.*?)\.", said):
            under, where = meant(found[1], laid), found[2]
            lefts = {"left": under.left - studs, "right": under.right + studs - length}
            left = next((lefts[side] for side in lefts if side in where), under.left + (under.length - length) // 2)
            laid.append(Brick(under.row + 1, left, length))
        else:
            assert "on the table" in said and not laid
            laid.append(Brick(0, 0, length))
    edge = min(brick.left for brick in laid)
    return {brick._replace(left=brick.left - edge) for brick in laid}


def aligned(bricks):
    return {brick._replace(left=brick.left - min(one.left for one in bricks)) for brick in bricks}


@pytest.mark.parametrize("card", THINGS, ids=lambda card: card.name)
def test_a_thing_stands_at_every_step_and_its_spoken_steps_rebuild_it(card):
    assert set(card.bricks) == card.colours.keys() and all(is_held(brick, card.bricks) for brick in card.bricks)
    assert can_be_built(card.bricks, kit_for_things(card.stars)) and entry(f"things.{card.name}.look")
    assert build(directions.step(card.bricks, at) for at in range(len(card.bricks))) == aligned(card.bricks)


def test_there_are_twenty_different_things_for_each_star_and_their_numbers_never_move():
    assert [len(thing_numbers(stars)) for stars in (1, 2, 3)] == [20] * 3
    assert len({shape(card.bricks) for card in THINGS}) == 60
    assert [thing(number).name for number in (109, 128, 129, 148, 149, 168)] == [
        *("duck", "flag", "dog", "snake", "castle", "crocodile")
    ]


def test_a_round_by_ear_builds_the_model_and_ends_with_a_guess_and_a_check(table):
    opening = table("you be the architect, two stars").said
    card, steps = thing(table.game.cards[0]), [table.bare("ready").said]
    while table.listen.waits_for == "next":
        assert table.bare("again").said in steps[-1]
        steps.append(table.bare("next").said)
    name = entry(f"things.{card.name}.name")
    assert build(steps[:-1]) == aligned(card.bricks) and name not in " ".join([opening, *steps])
    assert table.bare(name).said.startswith("Yes!")
    assert table.bare("yes").of("round_over", "success") == [True]


def test_it_goes_back_slows_down_and_names_the_brick(table):
    table("you be the architect")
    first, second = table.bare("ready").said, table.bare("next").said
    assert re.search("(short|long) one", table.bare("which brick").said)
    assert second.split(".")[0] in table.bare("slower").said and table.session.settings.speech_rate < 1
    assert first.split(".")[0] in table.bare("go back").said
    assert "no fouls" in table("foul").said and table.game.attempt


def test_a_round_survives_a_restart_and_an_undo_at_every_step(table):
    table("play team three with Ana and Ben; yes; ready")
    while not table.game.rounds:
        before = table.game
        table({"next": "next", "word": "a cloud", "yes_no": "yes"}[table.listen.waits_for])
        after, waits_for = table.game, table.listen.waits_for
        table = table.restarted()
        table("resume")
        assert (table.game, table.listen.waits_for) == (after, waits_for)
        table("undo")
        assert table.game == before
        table("redo")
    assert table.game.roles() == {"builder": 2}


def test_a_printed_thing_is_guessed_and_its_number_can_be_asked_for(table):
    [[card]] = table("play team three with bricks, three players and one star").of("round", "cards")
    assert card in thing_numbers(1) and table("what card was it again").said == f"Card {card}."
    assert table("ready; finished").said.endswith("what do you think it is?")
    assert entry(f"things.{thing(card).name}.name") in table.bare("a potato").said


def test_a_household_that_printed_the_walls_keeps_them_until_it_says(table):
    table("play team three with bricks, three players and one star; use the wall cards")
    assert max(table.game.cards) <= 36
    later = table.restarted()
    later("play team three with bricks, three players and two stars; yes")
    assert max(later.game.cards) <= 72
    later("use the picture cards")
    assert set(later.game.cards) == set(thing_numbers(2))


def test_a_guess_that_was_not_made_out_is_not_asked_for_again(table):
    table("you be the architect, with one player; ready")
    while table.listen.waits_for == "next":
        table.bare("next")
    assert "It should look like this" in table.feed(Heard("a nut", 0.0, woke=False, sure=False)).said


@pytest.mark.parametrize("asked", ["you be the architect, it's just me", "I'm on my own, play team three"])
def test_one_person_gets_the_host_as_the_architect(table, asked):
    table(asked)
    assert (table.game.variant, table.game.players) == ("described", 1)
