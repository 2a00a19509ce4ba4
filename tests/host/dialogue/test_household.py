"""The host knows who is playing, from one evening to the next."""

import pytest

from host.commands.records import describe_records, erase_records
from tests.support.typed_table import Table

THREE = "play connect team with Ana, Ben and Cal; the objectives are three players, last and three cards; twelve piles"
FAMILY = "play connect team, it's Mum, Dad and Lily, Lily is six and we don't have the box"


def standing(reply, *fields):
    return reply.of("standing", *fields)[-1]


@pytest.mark.parametrize(
    "sentence",
    [
        "it's Mum, Dad and Lily, and Lily is six, no box",
        "no box, Lily's six and she's playing with Mum and Dad",
        "we haven't got the cards, it's Mum, Lily, who is six, and Dad",
        "we are Mum, Dad and six-year-old Lily and we don't have the box",
        "Mum, Dad and Lily, she's only six, and we have no box",
        "we're Mum, Dad and Lily (6), without the box",
    ],
)
def test_one_sentence_gives_the_people_a_child_and_no_box(table, sentence):
    names, family = standing(table(sentence), "names", "family")
    assert sorted(names) == ["Dad", "Lily", "Mum"] and family and table.game.dealing == "dealt"
    assert "six" not in (table.folder / "records.json").read_text().replace("six-", "")


def test_an_older_child_does_not_turn_on_family_play(table):
    assert standing(table("play connect team with Mum, Dad and Tom, and Tom is twelve"), "family") is False


def test_a_week_later_one_yes_sets_it_all_up_again(table):
    table(f"{FAMILY}; end the game; yes")
    later = table.restarted()
    assert later("let's play").said.count("?") == 1
    assert standing(later.bare("yes"), "names", "family") == (["Mum", "Dad", "Lily"], True) and later.game.dealt


def test_family_play_follows_the_child(table):
    table(f"{FAMILY}; end the game; yes")
    assert standing(table("play connect team with Mum and Dad"), "family") is False
    assert standing(table("pass; Lily is joining"), "family") is True


def test_no_box_holds_for_that_game_until_they_have_one(table):
    table(f"{FAMILY}; end the game; yes; play team three with one star")
    assert table.game.cards == ()
    table("play connect team; yes")
    assert table.game.dealt
    table("we have the box now; end the game; yes; play connect team")
    assert table.game.dealing == "box"


def test_someone_who_is_forgotten_is_in_no_file_but_can_be_brought_straight_back(table):
    table(f"{FAMILY}; Lily is always the builder; cat / cat; dog / dog; no more piles; play again; pass; forget Lily")
    assert [path.name for path in table.folder.iterdir() if "Lily" in path.read_text()] == []
    table("undo")
    assert "Lily" in table("what are our house rules").said and len(table.game.turns) == 1


def test_erasing_the_records_forgets_the_household(table):
    table(f"{FAMILY}; count sofa and couch as the same; cat / cat; no more piles")
    erase_records(table.folder)
    assert "nothing" in table.restarted()("what are our house rules").said


def test_a_newcomer_sits_last_with_a_help_card_and_the_game_sets_no_record(table):
    reply = table(f"{THREE}; next, match; Grandma is joining")
    assert standing(reply, "names", "help_cards") == (["Ana", "Ben", "Cal", "Grandma"], [1, 2, 3, 4])
    assert standing(table("next, miss"), "pair") == [3, 4]
    assert "Best score" not in " ".join(describe_records(table("no more piles") and table.folder))
    assert standing(table("play again"), "players") == 4


def test_a_leaver_stays_gone_whoever_else_comes_and_goes(table):
    table("play a race with Ana, Ben, Cal, Dee, Eve, Fay and Gus; ready; red finished")
    table("Gus is leaving; Hal is joining; skip Ana; Ana is back; call team one the Owls; end the game; yes")
    assert standing(table("play again"), "names") == ["Ana", "Ben", "Cal", "Dee", "Eve", "Fay", "Hal"]


def test_a_leaver_who_cannot_be_spared_is_still_gone_next_time(table):
    assert "too few" in table("play team three with Ana, Ben and Cal, one star; ready; finished; Cal is leaving").said
    assert standing(table("end the game; yes; play connect team"), "names") == ["Ana", "Ben"]


def test_partners_can_be_chosen_swapped_and_shuffled(table):
    table("play connect team with Ana, Ben, Cal, Dee and Eve; nine piles; next, miss")
    assert standing(table("Ana plays with Dee"), "pair") == [1, 4]
    assert standing(table("swap Dee and Eve"), "pair") == [1, 5]
    before = table.game.circles[0]
    table("shuffle the partners")
    after = table.game.circles[0]
    neighbours = [{frozenset(pair) for pair in zip(one, (*one[1:], one[0]), strict=True)} for one in (before, after)]
    assert neighbours[0].isdisjoint(neighbours[1])


def test_a_fixed_role_lasts_over_games_while_the_others_take_turns(table):
    table("Sam is always the builder")
    later = table.restarted()
    reply = later("play team three with Sam, Ana, Ben and Cal, one star; " + "ready; finished; " * 3)
    assert reply.of("round", "architect", "builder") == [(2, 1), (3, 1), (4, 1), (2, 1)]
    assert later("everyone takes turns again").of("round", "builder") == [4]


@pytest.mark.parametrize("dealing", ["", " without cards"])
def test_seven_play_as_two_teams_that_take_turns(table, dealing):
    reply = table(f"play connect team with seven players{dealing}; four piles; cat / cat; a / b; dog / dog; owl / owl")
    assert table.game.objectives == () and [turn.pair for turn in table.game.turns] == [(1, 2), (5, 6), (2, 3), (6, 7)]
    assert reply.of("game_over", "team", "scores") == [(1, [2, 1])]
    assert table("the second one was a match").of("game_over", "team") == [None]


def test_what_is_said_of_a_pair_over_the_evenings_is_true(tmp_path):
    said = ""
    for results in ("++-++-", "+++++-", "+-+---"):
        table = Table(tmp_path)
        turns = "".join(f"pet and fur; cat / {'cat' if result == '+' else 'dog'}; " for result in results)
        said += table(f"play connect team with Ana and Ben; six piles; {turns}").said
    assert "Three running: your best as a pair" in said and "That's ten together" in said
    assert said.count("your best as a pair") == 1 and "Ana and Ben have matched eleven of eighteen" in said
    assert table("how are Ana and Ben doing").said.endswith(
        "eleven matches in eighteen turns. Their best run is five in a row."
    )


@pytest.mark.parametrize(
    "words", ["doggy / dog", "television / TV", "bunnies / rabbit", "mummy / mom", "duckies / duck"]
)
def test_a_childs_form_of_a_word_matches_in_family_play_alone(table, words):
    assert table(f"{THREE}; red and round; {words}").verdicts[0][0] == "miss"
    assert table(f"family mode; red and round; {words}").verdicts[0][0] == "match"
    assert table("red and round; party / part").verdicts[0][0] == "miss"


def test_a_card_is_explained_simply(table):
    table(f"{THREE}; loyal and pet")
    assert "always your friend" in table("what does loyal mean").said
    assert "lives with you" in table("what does that mean").said and table.game.pile
    assert "grown-up" in table("what does the word zeitgeist mean").said
