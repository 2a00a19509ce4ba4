"""Sentences that could be taken for something else, by kind. The cases are model-written and model-labelled."""

import pytest

from tests.support.typed_table import CONNECTEAM, TEAM3, Table
from tools.benchmarks.phrasings import judged, standing

PILE = "play connect team with three players; we have five piles"


def agree(scene, sentence, plain):
    return judged(scene, plain, lambda table: table(sentence)) == "right"


@pytest.mark.parametrize(
    ("scene", "sentence", "plain"),
    [
        ("players", "three players, no, six", "six players"),
        ("laying", "eight piles, I mean seven", "we have seven piles"),
        ("pile", "wood and fire, no sorry, wood and water", "wood and water"),
        ("match", "undo, sorry, I mean score", "score"),
        ("idle", "play team three, no wait, connect team with four players", "play connect team with four players"),
        ("idle", "play connect team with Mia and Tom, sorry, Tim", "play connect team with Mia and Tim"),
        ("ending", "yes, no wait, no", "no"),
    ],
)
def test_a_sentence_that_corrects_itself_means_its_last_version(scene, sentence, plain):
    assert agree(scene, sentence, plain)


@pytest.mark.parametrize(
    ("scene", "sentence", "plain"),
    [
        ("building", "finished phew that was close", "finished"),
        ("building", "um, pause please, the dog's got a brick", "pause"),
        ("miss", "count it", "that was a match"),
        ("before", "let's go to two stars", "two stars"),
        ("before", "make rounds 1.5 minutes", "make rounds ninety seconds"),
        ("ending", "sure, why not", "yes"),
        ("dealt", "could you talk a little less quickly", "slower"),
        ("theme", "not really", "no"),
        ("theme", "close enough", "yes"),
        ("theme", "it's the capital of Japan so yes", "yes"),
        ("miss", "cat and dog, that should count", "that was a match"),
        ("over", "there's still one pile", "one more pile"),
    ],
)
def test_a_command_counts_among_other_words(scene, sentence, plain):
    assert agree(scene, sentence, plain)


@pytest.mark.parametrize("scene", ["idle", "pile", "ready", "before", "building"])
@pytest.mark.parametrize(
    "sentence",
    ["set a timer for six minutes for the eggs", "turn the heating up", "go and brush your teeth", "play some jazz"],
)
def test_what_is_not_for_the_host_changes_nothing(scene, sentence):
    assert agree(scene, sentence, "-")


def test_it_says_that_it_only_hosts_games(table):
    assert table("turn off the kitchen lights").said == "I only host games."


@pytest.mark.parametrize(
    ("said", "cards"),
    [
        ("vegetable orange long", ["vegetable", "orange", "long"]),
        ("living room soft", ["living room", "soft"]),
        ("breakfast and ready", ["breakfast", "ready"]),
        ("help and police", ["help", "police"]),
        ("time and stop", ["time", "stop"]),
    ],
)
def test_a_pile_needs_no_commas_and_may_hold_commands(table, said, cards):
    assert table(f"{PILE}; {said}").of("pile", "cards") == [cards]


@pytest.mark.parametrize("card", ["salt and pepper", "next week", "score board"])
def test_a_tables_own_card_is_read_whole(tmp_path, card):
    (tmp_path / "ours.txt").write_text(f"{card}\ngarden\nbeach\nred\n")
    (tmp_path / "settings.toml").write_text('deck = "ours.txt"')
    assert Table(tmp_path)(f"{PILE}; {card} and garden").of("pile", "cards") == [[card, "garden"]]


@pytest.mark.parametrize(
    "names", [("May", "Mark", "Grace"), ("Billy Bob", "Siobhan", "Priya"), ("Sue", "Anne Marie", "Oluwaseun")]
)
def test_any_name_can_be_seated(table, names):
    table("play connect team with {}, {} and {}".format(*names))
    assert table.session.state.sitting.table.names == names


def test_a_name_is_found_by_its_sound_and_can_be_spelt(table):
    table("play connect team with Shawn, Kate and Neve; we have five piles; skip Sean")
    assert table.game.away == (1,)
    table("player three is spelt N I A M H")
    assert table.session.state.sitting.table.names[2] == "Niamh"


def test_teams_named_with_the_game_are_seated(table):
    table("play a race with Al, Bea, Cal and Di against Ed, Flo and Gus")
    assert table.game.teams == ((1, 2, 3, 4), (5, 6, 7))


def test_a_query_can_be_withdrawn(table):
    table(f"{CONNECTEAM}; pet and fur; cat / cat")
    before = standing(table)[0]
    assert "stands" in table("wrong; oh no, my mistake").said and standing(table)[0] == before


def test_a_new_game_over_a_saved_one_is_confirmed(table):
    table(f"{CONNECTEAM}; pet and fur; cat / cat")
    later = table.restarted()
    assert later(TEAM3).said.endswith("Start a new one instead?")
    later("no")
    assert later.game == table.game


def test_another_game_named_at_the_question_is_the_one_that_starts(table):
    table("play mission one with three players; 4 piles; pass; play again; play mission four; yes")
    assert table.game.variant == "mission_4"


def test_undo_reopens_a_game_whose_piles_ran_out(table):
    table(f"{CONNECTEAM}; pass; pass; no more piles; undo")
    assert (table.game.over, table.game.piles, len(table.game.turns)) == (False, 5, 2)


def test_a_game_cut_short_gets_no_level_and_no_record(table):
    reply = table(f"{CONNECTEAM}; pet and fur; cat / cat; end the game; yes; what is the best score")
    assert "Final score: two" in reply.said and "planets" not in reply.said and "no record" in reply.said


def test_a_turn_told_in_one_sentence_spends_its_help_card(table):
    table(f"{CONNECTEAM}; just keep score; next, miss, player three helped")
    assert (table.game.turns[0].verdict, table.game.turns[0].helper) == ("miss", 3)


def test_a_foreign_word_matches_and_is_remarked_on_once(table):
    first, second = table(f"{PILE}; pet and fur; kaninchen / kaninchen"), table("red and fruit; erdbeere / erdbeere")
    assert "English" in first.said and "English" not in second.said and len(first.verdicts + second.verdicts) == 2


def test_one_player_is_just_me(table):
    table("play connect team; only me; yes")
    assert table.game.dealing == "partner"


def test_an_unknown_rule_is_not_made_up(table):
    assert "don't know that one" in table(f"{CONNECTEAM}; are we allowed to play in the bath?").said
