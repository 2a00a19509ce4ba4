"""Any turn can be mended, and nothing is changed on a wrong reading."""

import pytest

from engine.connecteam.tally import tally
from grammars.intents import Intent
from host.messages import Heard, Parsed
from tests.support.typed_table import TEAM3

START = "play connect team with Ana, Ben, Cal and Dee; the objectives are first, last and streak; nine piles"
PLAYED = f"{START}; home and comfort; sofa / couch; pet and fur; cat / cat; sky and weather; cloud / rain"
MISSION_5 = "play mission five with Dave, Priya and Cal; the objectives are first, last and streak; five piles"


def verdicts(table):
    return [turn.verdict for turn in table.game.turns]


@pytest.mark.parametrize(
    "sentence",
    [
        "sofa was a match",
        "the couch one should have counted",
        "home and comfort was a match",
        "Ana and Ben's turn was a match",
        "Ana and Ben matched",
        "the first one was a match",
        "turn one was a match",
        "three turns ago was a match",
        "the first miss should have been a match",
        "I think we should have had the point for sofa",
    ],
)
@pytest.mark.parametrize("in_hand", ["", "; red and round"])
def test_an_earlier_turn_is_named_in_many_ways(table, sentence, in_hand):
    table(PLAYED + in_hand)
    before = table.game
    assert "Turn one, on home and comfort" in table(sentence).said
    assert verdicts(table) == ["match", "match", "miss"] and tally(table.game).won == ("first", "streak")
    assert "change to turn one" in table("undo").said and table.game == before


@pytest.mark.parametrize(
    "sentence", ["the turn before was a miss", "that last match shouldn't have counted", "cat wasn't a match"]
)
def test_an_earlier_match_is_taken_away(table, sentence):
    table(f"{PLAYED}; {sentence}")
    assert verdicts(table) == ["miss"] * 3


def test_words_that_fit_two_turns_or_none_get_a_question(table):
    table(f"{PLAYED}; small and fur; cat / mouse; red and round; ball / sun")
    before = table.game
    assert table("the cat one was a match").said.startswith("Which do you mean") and table.game == before
    table.bare("the second one")
    assert table.game == before  # turn two, which was one already
    table("the cat one was a match")
    table.bare("small")
    assert verdicts(table)[3] == "match"
    assert "can't find" in table("banana was a match").said
    table.bare("three")
    assert verdicts(table) == ["miss", "match", "match", "match", "miss"]


def test_undo_never_takes_the_last_turn_for_an_earlier_one(table):
    table(PLAYED)
    assert "only the last" in table("undo the first turn").said and len(table.game.turns) == 3


def test_a_mended_miss_gives_back_the_help_card_that_paid(table):
    table(f"{MISSION_5}; pet and fur; cat / dog; Priya will take the hit")
    assert tally(table.game).help_cards == (1, 3)
    table("red and round; ball / ball; the first one was a match")
    assert tally(table.game).help_cards == (1, 2, 3)


def test_the_turns_are_read_back(table):
    said = table(f"{PLAYED}") and table("read back the turns").said
    assert "One, home and comfort: sofa and couch, a miss. Two, pet and fur: cat, a match." in said


def test_the_score_is_set_after_one_check_and_sets_no_record(table):
    assert table(f"{PLAYED}; we're on five points").said.endswith("Make it five?") and tally(table.game).score == 1
    later = table.restarted()
    assert later("resume; yes; red and round; ball / ball").verdicts == [("match", 6)]
    assert "no record" in later("no more piles; what's our best score").said


def test_two_words_count_as_one_until_taken_back_but_not_in_the_campaign(table):
    table(f"{START}; home and comfort; sofa / couch")
    assert table("count sofa and couch as the same").verdicts[0][0] == "match"
    later = table.restarted()
    assert later("resume; soft and big; couches / sofa").verdicts[0][0] == "match"
    assert later("play mission one; yes; yes; six piles; soft and big; couch / sofa").verdicts[0][0] == "miss"
    later("play connect team; yes; six piles; stop counting sofa and couch as the same")
    assert later("soft and big; couch / sofa").verdicts[0][0] == "miss"


def test_an_earlier_round_is_mended_and_undone(table):
    table(f"{TEAM3}; ready; finished; ready; foul")
    before = table.game
    table("round one was a failure")
    assert (table.game.scores, table.game.failures) == ((0,), 2)
    table("undo")
    assert table.game == before and "Round two" in table("read back the rounds").said


@pytest.mark.parametrize(
    ("lead", "sentence"),
    [
        (f"{TEAM3}; ready", "we don't give up"),
        (f"{TEAM3}; ready", "we're never going to surrender"),
        (f"{TEAM3}; ready", "it hasn't fallen"),
        (f"{TEAM3}; ready; finished", "it's wrong, oh no it isn't"),
        (f"{TEAM3}; ready; finished", "it fell, no it didn't"),
        (f"{PLAYED}; red and round", "we don't want to pass"),
        (f"{PLAYED}; red and round", "not yet"),
        (PLAYED, "don't undo that"),
    ],
)
def test_what_is_denied_is_not_done(table, lead, sentence):
    table(lead)
    before = table.game
    assert "Did you mean" not in table(sentence).said and table.game == before


def test_a_guess_that_would_cost_points_is_never_offered(table):
    table(f"{START}; pet and fur; cat / cat")
    guess = Intent("perhaps", {"phrase": "that was a miss", "intents": (Intent("overrule", {"verdict": "miss"}),)})
    assert "Did you mean" not in table.feed(Heard("mumble", 0.0, parsed=Parsed("pile", (guess,)))).said
    table("yes")
    assert verdicts(table) == ["match"]


@pytest.mark.parametrize(
    ("sentence", "setting", "value"),
    [
        ("turn the volume up by two", "volume", 9),
        ("turn it down a couple of notches", "volume", 5),
        ("volume up by five", "volume", 10),
        ("turn the volume down to two", "volume", 2),
        ("set the volume to fifty percent", "volume", 5),
        ("volume 30%", "volume", 3),
        ("make rounds thirty seconds longer", "round_seconds", 210),
        ("shorten the rounds by a minute", "round_seconds", 120),
        ("make rounds thirty seconds", "round_seconds", 30),
        ("count slower", "count_seconds", 0.8),
    ],
)
def test_by_adds_and_to_sets(table, sentence, setting, value):
    table(f"{PLAYED}; red and round; {sentence}")
    assert getattr(table.session.settings, setting) == value and table.listen.waits_for == "ready"


@pytest.mark.parametrize(
    ("sentence", "left"), [("we've got three piles on the table", 3), ("half a dozen piles", 3), ("a dozen piles", 9)]
)
def test_piles_are_counted_as_people_count_them(table, sentence, left):
    table(f"{PLAYED}; {sentence}")
    assert table.game.piles_left == left


@pytest.mark.parametrize(
    "sentence",
    ["next, match with help from Cal", "next, match with Cal helping", "next, match, two cards, player three helped"],
)
def test_a_helper_named_with_the_result_spends_their_card(table, sentence):
    table(f"{START}; {sentence}")
    assert verdicts(table) == ["match"] and tally(table.game).help_cards == (1, 2, 4)


@pytest.mark.parametrize(
    ("said", "cards"), [("animal black and white", ["animal", "black", "white"]), ("stop and go", ["stop", "go"])]
)
def test_piles_that_look_like_something_else(table, said, cards):
    assert table(f"{START}; {said}").of("pile", "cards") == [cards]


def test_ending_the_game_for_the_night_ends_it(table):
    assert table(f"{PLAYED}; that's enough for tonight, let's finish the game; yes").of("game_over", "score") == [1]


def test_a_side_that_fell_must_be_built_again(table):
    assert not table("play mind merge; ready; left finished; the left one fell over; right finished").of("game_over")
    assert table("left finished").of("game_over", "result") == ["won"]


def test_only_the_architects_talk_is_a_foul(table):
    assert not table("play team three with Ben, Ana and Cal, one star; ready; Ana just talked").of("round_over")
    assert table("Ben just talked").of("round_over", "success") == [False]


@pytest.mark.parametrize(
    "sentence",
    [
        "let's play team three, the red team is Ana, Ben and Cal and the blue team is Dee, Eve and Fay",
        "a race with Ana, Ben and Cal on one team and Dee, Eve and Fay on the other",
        "play three versus three, Ana, Ben and Cal against Dee, Eve and Fay",
    ],
)
def test_teams_named_with_the_game_are_said_once(table, sentence):
    assert table(sentence).said.count("Team blue: Dee, Eve and Fay.") == 1


@pytest.mark.parametrize("name", ["Christmas", "Mars", "Easter", "Wales"])
def test_feasts_and_names_that_look_like_plurals_are_fouls(table, name):
    assert table(f"{START}; red and round; {name} / {name}").verdicts == [("foul", 0)]
