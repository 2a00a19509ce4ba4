import pytest

from engine.connecteam.tally import tally
from host.messages import Answered, Foul, Heard, Hush, Ruling
from tests.support.typed_table import CONNECTEAM

THREE_PLAYERS = "play connect team with four players; the objectives are three players, last and streak; 5 piles"


def test_the_opening_names_the_objectives_and_the_words_that_end_phase_one_then_is_silent(table):
    opening = table("play connect team with four players")
    assert "six Idea cards" in opening.said and "Objectives" in opening.said and "?" not in opening.said
    assert "computer, we have nine piles" in opening.said
    assert table(":wait 400").said == ""


def test_one_sentence_can_set_everything_up(table):
    said = table(
        "play connect team with Mia and Sam, the objectives are first, last and streak, we have six piles"
    ).said
    assert (table.game.objectives, table.game.piles) == (("first", "last", "streak"), 6)
    assert "Mia and Sam" in said and "Take turns" not in said


def test_a_pile_read_in_phase_one_waits_for_the_number_of_piles(table):
    assert "How many piles" in table("play connect team with two players; pet and fur").said
    assert "Pet, fur." in table.bare("seven").said


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("we have thirteen piles", "one to twelve"),
        ("kitchen", "at least two cards"),
        ("player two helps", "in the pair"),
        ("player nine helps", "only four players"),
        ("Zelda helps", "who Zelda is"),
        ("the objectives are first, first and last", "Only the streak"),
        ("the objectives are first and last", "Name three"),
        ("twenty players", "to sixteen"),
        ("that was a foul", "No turn"),
        ("it fell", "isn't part of this game"),
    ],
)
def test_the_impossible_gets_a_reason_and_changes_nothing(table, line, reason):
    table(CONNECTEAM)
    before = table.session.state.sitting
    assert reason in table(line).said
    assert table.session.state.sitting == before


def test_a_refused_game_does_not_haunt_the_next_request(table):
    assert "three to six" in table("play mission two with nine players").said
    table("play connect team with two players")
    assert table.game.variant == "connecteam"


def test_a_list_of_names_in_phase_one_is_not_a_pile(table):
    assert (
        "Three players: Michael, Sam and Tom"
        in table("play connect team with three players; michael, sam and tom").said
    )


def test_after_too_many_players_the_right_number_is_enough(table):
    assert "to sixteen" in table("play connect team with twenty players").said
    table("five players")
    assert table.game.players == 5


@pytest.mark.parametrize(
    ("mend", "read_back"),
    [
        ("not white, light", "Three cards: animal, black, light."),
        ("not black grey", "Three cards: animal, grey, white."),
        ("add red", "Four cards: animal, black, white, red."),
        ("remove black", "Animal, white."),
        ("that's two cards", "Two cards: animal, black and white."),
        ("no; time and game", "Time, game."),
    ],
)
def test_mending_a_misheard_pile(table, mend, read_back):
    assert "Three cards: animal, black, white." in table(f"{CONNECTEAM}; animal, black and white").said
    assert read_back in table(mend).said


def test_a_rejected_read_back_calls_no_foul(table):
    assert "don't have its cards" in table(f"{CONNECTEAM}; bread and baking; no; which cards").said
    assert table("ready; baker / baker").verdicts == [("match", 2)]


def test_a_rejected_read_back_can_still_be_mended(table):
    table(f"{CONNECTEAM}; bread and baking; no")
    assert "baking" in table.listen.hints
    assert "Bread, bacon." in table("not baking, bacon").said


def test_after_two_wrong_read_backs_roots_are_the_tables_call(table):
    assert "watch for roots" in table(f"{CONNECTEAM}; bread and baking; no; bread and baking; no").said
    assert table("baker / baker").verdicts == [("match", 2)]


@pytest.mark.parametrize("before", ["", "; sky and sea", "; sky and sea; no"])
def test_an_unsure_pile_is_neither_read_back_nor_asked_for_again(table, before):
    table(f"{CONNECTEAM}; pass{before}")
    said = table.feed(Heard("bread and baking", 0.0, sure=False)).said
    assert "watch for roots" in said and "bread" not in said.lower() and "again" not in said
    assert table.bare("ready").of("listen", "for") == ["answer"] and table.listen.question.cards == ()
    assert table("baker / baker").said == "How many cards in that pile?"  # the three cards objective is open
    assert table("three").verdicts == [("match", 2)]


def test_two_garbled_readings_are_enough(table):
    table(CONNECTEAM)
    garbled = Heard("undo", 0.0, sure=False)
    assert table.feed(garbled).said == "Say that again?" and "watch for roots" in table.feed(garbled).said


def test_a_scrap_of_a_pile_is_not_blamed_on_its_reader(table):
    table(CONNECTEAM)
    assert table("an inferred").said == "Say that again?" and "watch for roots" in table("an inferred").said


def test_the_ears_are_told_what_was_read_back_until_the_turn_is_over(table):
    for line in (f"{CONNECTEAM}; head and fur", "no"):
        table(line)
        assert table.listen.read_back == ("head", "fur")
    table("pet and fur; cat / cat")
    assert table.listen.read_back == ()


def test_the_point_stands_if_the_word_cannot_be_made_out(table):
    table(f"{CONNECTEAM}; bread and baking; ready")
    table.unsure(foul=Foul("same_root", "baker", "baking"))
    assert table.bare("yes").said == "What was the word?"
    assert table.feed(Heard("baker", 0.0, woke=False, sure=False)).verdicts == [("match", 2)]


def test_an_unsure_pile_is_no_surer_for_being_heard_the_same_way_twice(table):
    table(CONNECTEAM)
    for _ in range(2):
        assert "digital" not in table.feed(Heard("digital and travel", 0.0, sure=False)).said.lower()


def test_an_unsure_pile_can_be_read_again(table):
    table(CONNECTEAM)
    table.feed(Heard("bread and bacon", 0.0, sure=False))
    assert table("bread and baking; baker / baker").verdicts == [("foul", 0)]


def test_a_turn_needs_the_wake_word_once(table):
    table(CONNECTEAM)
    assert table.bare("kitchen and job") == []
    table("Computer, kitchen and job; :wait 60")
    assert table.bare("ready").of("listen", "for") == ["answer"]
    assert (table.listen.question.cards, table.listen.seats) == (("kitchen", "job"), (1, 2))


@pytest.mark.parametrize("words", ["wait", "no", "player three helps", "I'll help"])
def test_words_that_stop_the_count(table, words):
    table(f"{CONNECTEAM}; pet and fur")
    table.session.feed(Heard("ready", 0.0, woke=False), 0.0)
    outputs = table.session.feed(Heard(words, 0.5, woke=False), 1.0)
    assert outputs[0] == Hush() and table.listen.waits_for != "answer"


def test_a_timed_count_starts_by_itself_unless_held(table):
    table(f"{CONNECTEAM}; count after ten seconds; pet and fur")
    assert (table(":wait 9").said, table(":wait 1").said) == ("", "One, two, three!")
    assert "One, two" not in table("cat / cat; sky and sea; wait; :wait 60").said


def test_the_answer_window_takes_commands_as_words(table):
    assert table(f"{CONNECTEAM}; sign and red; ready; stop / stop").verdicts == [("match", 2)]


def test_three_left_and_the_last_are_called(table):
    table(f"{CONNECTEAM}; next, miss")
    assert "Three piles left" in table("next, miss").said
    assert "Last pile" in table("next, miss; next, miss").said


def test_the_number_of_piles_can_be_wrong_either_way(table):
    assert table(f"{CONNECTEAM}; next, miss; pet and fur; cat / cat; no more piles").of("game_over", "score") == [2]
    reply = table("one more pile; sky and sea; cloud / wave")
    assert (reply.verdicts, reply.of("game_over", "score")) == ([("miss", 1)], [1])


@pytest.mark.parametrize(("then", "score"), [("two", 3), ("ten", 4)])
def test_an_unlikely_size_is_believed_only_when_it_is_given_again(table, then, score):
    table(f"{CONNECTEAM}; next, match; next, match")
    doubting = table("ten")
    assert not doubting.verdicts and doubting.said.endswith("How many cards in that pile?")
    assert table(then).verdicts == [("match", score)]


def test_a_self_counted_turn_asks_the_size_only_where_it_matters(table):
    assert table(f"{CONNECTEAM}; next, match").verdicts == [("match", 2)]
    assert table("next, match").said == "How many cards in that pile?"
    assert table("next, miss").verdicts == [("match", 3), ("miss", 3)]
    assert table("next, match, three cards").verdicts == [("match", 5)]


def test_just_keep_score(table):
    assert table(f"{CONNECTEAM}; just keep score; match; miss").verdicts == [("match", 2), ("miss", 2)]
    assert table.bare("next, miss").verdicts == [("miss", 2)]


@pytest.mark.parametrize(
    ("words", "reason"),
    [("baker", "Baker comes from baking"), ("bread", "on a card"), ("eat", "a verb"), ("Paris", "a name")],
)
def test_a_foul_is_explained(table, words, reason):
    reply = table(f"{CONNECTEAM}; bread and baking; {words} / {words}")
    assert reply.verdicts == [("foul", 0)] and reason in reply.said


def test_anyone_can_object(table):
    assert table(f"{CONNECTEAM}; pet and fur; spoon / spoon; objection").verdicts == [("match", 2), ("foul", 0)]


@pytest.mark.parametrize(("reply", "verdict"), [("yes", ("match", 2)), ("no", ("miss", 0))])
@pytest.mark.parametrize(("doubt", "question"), [("words", "Same word?"), ("lone", "Did you both have it?")])
def test_unsure_asks_once(table, doubt, question, reply, verdict):
    table(f"{CONNECTEAM}; pet and fur; ready")
    assert table.unsure(doubt=doubt).said == question
    assert table.bare(reply).verdicts == [verdict]


def test_unheard_words_are_never_a_miss_nor_recounted(table):
    table(f"{CONNECTEAM}; pet and fur; ready")
    table.unsure()
    reply = table(":wait 600; ready; sky and sea")
    assert reply.verdicts == [] and "One, two" not in reply.said and reply.said.endswith("Same word?")


@pytest.mark.parametrize(("then", "verdict"), [("baker", "foul"), ("cake", "match"), (":wait 10", "match")])
def test_the_word_is_asked_only_for_a_likely_foul(table, then, verdict):
    table(f"{CONNECTEAM}; bread and baking; ready")
    table.unsure(foul=Foul("same_root", "baker", "baking"))
    assert table("yes").said == "What was the word?"
    assert table(then).of("verdict", "verdict") == [verdict]


def test_counting_again_after_silence_is_free_and_a_pass_is_a_miss(table):
    assert "Count again?" in table(f"{CONNECTEAM}; pet and fur; ready; :wait 6").said
    assert table("yes; cat / cat; sky and sea; pass").verdicts == [("match", 2), ("miss", 2)]


@pytest.mark.parametrize(("reply", "score"), [("three", 2), ("two", 1), ("none", 0)])
def test_three_unsure_voices_get_one_question(table, reply, score):
    table(f"{THREE_PLAYERS}; player three helps; pet and fur; ready")
    table.unsure()
    assert table.bare(reply).of("verdict", "score") == [score]


def test_a_sure_match_of_three_asks_only_about_the_objective(table):
    table(f"{THREE_PLAYERS}; player three helps; pet and fur; ready")
    assert table.feed(Answered(Ruling("match"))).said == "All three of you?"
    assert table.bare("yes").verdicts == [("match", 2)]


def test_three_words_with_no_offer_still_spend_a_card(table):
    assert table(f"{THREE_PLAYERS}; pet and fur; cat / cat / cat").said.endswith("Who helped?")
    table("player four")
    assert tally(table.game).help_cards == (1, 2, 3)


def test_the_table_can_swap_the_objective(table):
    assert table(f"{CONNECTEAM}; red, round and fruit; apple / apple; take three cards instead").verdicts == [
        ("match", 2)
    ]
    assert tally(table.game).won == ("three_cards",)


def test_a_bare_wrong_counts_for_five_seconds(table):
    table(f"{CONNECTEAM}; home and soft; sofa / couch; :wait 4")
    assert table.bare("wrong").said == "Point or no point?"
    assert table.bare("point").verdicts == [("match", 2)]
    table(":wait 6")
    assert table.bare("wrong") == []


def test_two_overrulings_bring_an_offer_to_ask_more(table):
    reply = table(f"{CONNECTEAM}; pet and fur; cat / dog; that was a match; that was a miss")
    assert reply.verdicts == [("miss", 0), ("match", 2), ("miss", 0)] and reply.said.endswith("more often?")
    table("yes")
    assert table.restarted().session.settings.caution == "careful"


def test_where_the_cards_go_is_said_once(table):
    assert "lid" in table(f"{CONNECTEAM}; pet and fur; cat / cat").said
    assert "Discard that" in table("pet and fur; cat / dog").said
    later = table("pet and fur; cat / cat; pet and fur; cat / dog").said
    assert "lid" not in later and "Discard" not in later


def test_mission_five_asks_who_pays_only_when_both_can(table):
    table("play mission five with three players; 12 piles")
    assert "Whose Help card" in table("pass").said
    table.bare("player two")
    assert "Player three pays" in table("pass").said
    table("that was a match")
    assert tally(table.game).help_cards == (1, 3)


def test_an_unanswered_payment_falls_to_the_active_player(table):
    table("play mission five with three players; 12 piles; pass; pet and fur")
    assert (tally(table.game).help_cards, table.game.pile.size) == ((2, 3), 2)


def test_a_lost_mission_is_mentioned_once_and_played_on(table):
    table("play mission one with three players; the objectives are first, last and streak; 9 piles")
    assert table("pass; pass; pass").said.count("no longer be won") == 1
    assert table("end the game; yes").of("game_over", "result") == ["failure"]


def test_a_mission_says_what_it_needs(table):
    assert "three piles of three cards" in table("play mission two with three players").said
    assert "two more matches on big piles" in table("9 piles; red, round and fruit; apple / apple").said


def test_owning_up_fails_the_mission_and_can_be_undone(table):
    assert "no longer be won" in table("play mission three with three players; we talked").said
    table("undo")
    assert table.game.talked_at is None


def test_a_challenge_ends_only_once_the_last_theme_question_is_answered(table):
    table("play a challenge about Asia with two players; the objectives are first, last and streak; 5 piles")
    assert (
        table("food and grain; rice / rice; yes; " * 2 + "pet and fur; cat / cat; " * 3).of("game_over", "score") == []
    )
    assert table("yes").of("game_over", "score", "result") == [(8, "good")]


def test_the_adult_theme_is_suggested_only_if_the_settings_allow(table):
    assert "adults" not in table("play a challenge with two players" + "; another theme" * 8).said
    (table.folder / "settings.toml").write_text("adult_themes = true")
    assert "adults only" in table.restarted()("resume" + "; another theme" * 6).said


def test_the_campaign_is_kept_for_each_team(table):
    table("play mission three with three players, we are the Owls; the objectives are first, last and streak; 3 piles")
    assert "Mission four?" in table("next, match; " * 3).said
    later = table.restarted()
    assert "Mission three, good" in later("how is our campaign").said
    later("we are the Owls, play the next mission")
    assert (later.game.variant, later.game.players) == ("mission_4", 3)
    later("we are the Foxes, play the next mission with four players; yes")
    assert later.game.variant == "mission_1"
