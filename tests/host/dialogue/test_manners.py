import pytest

from grammars.intents import Intent
from grammars.understand import understand
from host.messages import Heard, Parsed
from tests.support.typed_table import CONNECTEAM, TEAM3

NAMED = "play connect team with Mia, Sam, Tom and Ann; we have five piles"
SHORT_GAME = (
    "play connect team with Mia and Sam; the objectives are first, last and streak; 2 piles; next, match; next, match"
)


def test_a_question_is_repeated_once_then_needs_the_wake_word(table):
    table("play connect team")
    assert table(":wait 600").of("say", "t", "text") == [(10, "How many players?")]
    assert table.bare("four") == []
    assert table("computer").said == "How many players?"
    assert "four players" in table.bare("four").said


def test_a_reply_that_began_in_the_window_counts(table):
    table("play connect team; :wait 21")
    assert "four players" in table.feed(Heard("four", began=19.5, woke=False)).said


def test_conflicting_replies_change_nothing(table):
    table(f"{NAMED}; pet and fur; ready")
    table.unsure()
    reply = table.bare("Yes! No!")
    assert reply.verdicts == [] and reply.said == "I heard two answers. Mia, you say. Same word?"


def test_an_unsure_hearing_is_asked_for_again(table):
    table(f"{CONNECTEAM}; pass")
    assert table.feed(Heard("undo", 0.0, sure=False)).said == "Say that again?"
    assert len(table.game.turns) == 1


def test_two_unsure_hearings_that_agree_are_enough_unless_they_cost_something(table):
    asked = Heard("play connect team with four players", 0.0, sure=False)
    assert table.feed(asked).said == "Say that again?" and table.feed(asked).of("game_start", "players") == [4]
    table("five piles; pet and fur; cat / cat")
    for _ in range(2):
        assert table.feed(Heard("that was a miss", 0.0, sure=False)).verdicts == []


def test_a_guess_is_put_to_the_table_first(table):
    table(CONNECTEAM)
    guess = Intent("perhaps", {"phrase": "louder", "intents": table.listen.understand("louder", woke=True)})
    assert table.feed(Heard("mumble", 0.0, parsed=Parsed("pile", (guess,)))).said == "Did you mean: louder?"
    assert table.session.settings.volume == 7
    table.bare("yes")
    assert table.session.settings.volume == 8


def test_a_costly_guess_is_never_offered(table):
    table(f"{CONNECTEAM}; pass")
    guess = Intent("perhaps", {"phrase": "undo", "intents": (Intent("undo"),)})
    assert "changed nothing" in table.feed(Heard("mumble", 0.0, parsed=Parsed("pile", (guess,)))).said
    table("yes")
    assert len(table.game.turns) == 1


def test_talk_shaped_like_an_offer_is_ignored(table):
    table(f"{NAMED}; pet and fur")
    assert table.bare("coffee helps") == []


@pytest.mark.parametrize("start", ["play connect team with two players", CONNECTEAM, TEAM3, f"{TEAM3}; ready; pause"])
def test_a_long_silence_gets_one_reminder(table, start):
    table(start)
    assert len(table(":wait 36000").of("say", "text")) == 1


def test_undo_takes_the_whole_turn_and_redo_restores_it(table):
    table(CONNECTEAM)
    before = table.game
    table("player three helps; pet and fur; cat / cat / dog")
    after = table.game
    undone = table("undo")
    assert "the match on pet and fur, with the Help card of player three" in undone.said
    assert (table.game, undone.verdicts) == (before, [])
    assert (table("redo").verdicts, table.game) == ([], after)


def test_nothing_can_be_redone_after_a_new_move(table):
    assert "nothing to put back" in table(f"{CONNECTEAM}; pass; undo; next, match; redo").said


@pytest.mark.parametrize("request_", ["undo; undo", "end the game", "play team three with three players", "play again"])
def test_drastic_requests_are_confirmed_and_repeating_them_is_no_yes(table, request_):
    assert table(f"{CONNECTEAM}; pass; pass; {request_}").said.endswith("?")
    before = table.game
    table(f"{request_.split(';')[0]}; no")
    assert table.game == before and before.turns


def test_undo_and_overruling_after_the_end_correct_the_records(table):
    assert "best score is four" in table(f"{SHORT_GAME}; what's our best score").said
    assert table("that was a miss").of("game_over", "score") == [2]
    assert "best score is two" in table.restarted()("what's our best score").said
    assert "no record" in table("undo; what's our best score").said


def test_records_outlast_the_next_game(table):
    table(f"{SHORT_GAME}; {TEAM3}; ready; :wait 75; finished")
    said = table.restarted()("what are the records").said
    assert all(part in said for part in ("best score is four", "one minute fifteen", "Mia and Sam connect most"))


def test_the_wake_word_alone_blips_three_times_a_minute(table):
    assert table("computer; " * 6).of("sound", "sound") == ["blip"] * 3
    assert table(":wait 61; computer").of("sound", "sound") == ["blip"]


def test_the_volume_has_a_ceiling(table):
    assert "as loud as I go" in table("louder; " * 9).said
    assert (table.session.settings.volume, table.session.settings.gain) == (10, 1.0)


def test_someone_leaves_and_comes_back(table):
    assert "Mia and Tom" in table(f"{NAMED}; skip Sam").said
    assert "Mia and Sam" in table("Sam's back").said
    assert "Ann and Mia" in table("it's Anne's turn").said


def test_a_break_is_silent_and_resume_gives_the_score_and_the_pair(table):
    table(f"{CONNECTEAM}; next, match; pet and fur; take a break")
    assert table(":wait 99999") == [] and table.bare("ready") == []
    said = table("resume").said
    assert "Two points" in said and "Players two and three" in said


def test_goodnight_sleeps_until_wake_up(table):
    assert "Two points" in table(f"{CONNECTEAM}; next, match; goodnight").said
    assert table("score; computer; play again; cat / cat; :wait 9999") == []
    assert "resume" in table("wake up").said


def test_a_restart_with_no_game_running_is_silent(table):
    assert table.restarted().greeting.said == ""
    table(SHORT_GAME)
    assert [event["event"] for event in table.restarted().greeting] == ["listen"]


@pytest.mark.parametrize(
    ("change", "names"),
    [
        ("same as last time, without Tom", ("Mia", "Sam", "Ann")),
        ("yes", ("Mia", "Sam", "Tom", "Ann")),
        ("Bo is joining", ("Mia", "Sam", "Tom", "Ann", "Bo")),
        ("swap Mia and Tom", ("Tom", "Sam", "Mia", "Ann")),
        ("no, we're three", ("", "", "")),
    ],
)
def test_names_are_remembered(table, change, names):
    table(f"{NAMED}; end the game; yes")
    later = table.restarted()
    assert later("play connect team").said == "Is it Mia, Sam, Tom and Ann again?"
    later(change)
    assert later.session.state.sitting.table.names == names


def test_the_same_evening_needs_no_second_introduction(table):
    first = table(f"{NAMED}; end the game; yes").said
    again = table("Tom is leaving; play again").said
    assert "Mia, Sam and Ann" in again and "Take turns" in first and "Take turns" not in again
    assert "for Mia, Sam and Ann" in table("end the game; yes; play team three, two stars").said


def test_repeat(table):
    said = table(f"{CONNECTEAM}; pet and fur").of("say", "text")[-2:]
    assert table("fiddle dee dee dum").said and table("repeat").of("say", "text") == said


def test_a_new_wake_word_is_heard_twice_and_the_default_resets_it(table):
    table("change the wake word to Jarvis; Jasper")
    assert table.session.settings.wake_word == "computer"
    table("change the wake word to Jarvis; Jarvis")
    assert "jarvis, we have nine piles" in table.restarted()("Jarvis, play connect team with two players").said
    table("computer, reset the wake word")
    assert table.session.settings.wake_word == "computer"


def test_a_lesson_has_one_unscored_practice_pile(table):
    table("teach us connect team with three players")
    assert "for no score" in table.bare("next").said
    assert table.listen.question.players == 1
    practice = table("ready; lemon")
    assert practice.verdicts == [] and "You said lemon, and I had banana" in practice.said
    assert "job goes on kitchen" in table("next; next").said
    assert "we have nine piles" in table("next; next; next").said
    assert table.game.turns == ()


@pytest.mark.parametrize(
    ("words", "waits_for"), [("skip", "piles"), ("we have six piles", "pile"), ("score", "lesson")]
)
def test_a_lesson_can_be_skipped_or_interrupted(table, words, waits_for):
    said = table(f"teach us connect team with three players; {words}").said
    assert table.listen.waits_for == waits_for and ("Objectives" in said) is (waits_for != "lesson")


def test_a_lesson_in_mid_game_leaves_the_game_alone(table):
    table(f"{TEAM3}; ready; finished")
    before = table.game
    table("teach us; next; next; next; next")
    assert (table.game, table.listen.waits_for) == (before, "ready")


@pytest.mark.parametrize(
    ("players", "offered", "not_offered"),
    [(2, "me as the Architect", "race"), (5, "Mind Merge", "race"), (8, "race", "Missions")],
)
def test_what_can_we_play(table, players, offered, not_offered):
    said = table(f"what can we play; {players}").said
    assert offered in said and not_offered not in said


@pytest.mark.parametrize(
    ("start", "question", "answer"),
    [
        (CONNECTEAM, "can we say a verb?", "No verbs"),
        (CONNECTEAM, "how many cards each?", "six Idea cards"),
        (CONNECTEAM, "how many cards each with three players", "eight Idea cards"),
        (CONNECTEAM, "what is mission six", "exactly two cards"),
        (CONNECTEAM, "how do we win?", "same word"),
        (CONNECTEAM, "can we talk", "never say an answer"),
        (TEAM3, "how do we win?", "Four successes win"),
        (TEAM3, "can the Architect clap?", "Yes."),
        (TEAM3, "can the Architect hum?", "no sound"),
        (TEAM3, "is it going to rain on Tuesday?", "I only host games"),
        (TEAM3, "can the Builder stand on a chair?", "I don't know"),
    ],
)
def test_rules_questions_are_answered_for_the_game_in_hand(table, start, question, answer):
    table(start)
    assert answer in table(question).said


@pytest.mark.parametrize(
    "start", ["", "play connect team with two players", CONNECTEAM, f"{CONNECTEAM}; pet and fur", TEAM3]
)
def test_help_teaches_words_that_work(table, start):
    table(start)
    taught = table("help").said.lower().replace("computer, then:", "computer,").split("computer, ")[1]
    assert understand(taught.split(".")[0].split(",")[0], table.listen.moment, woke=True)


def test_the_ears_parse_is_used_unless_the_moment_has_moved_on(table):
    table(CONNECTEAM)
    turn = (Intent("whose_turn"),)
    assert table.feed(Heard("score", 0.0, parsed=Parsed("pile", turn))).said == "Players one and two."
    assert table.feed(Heard("score", 0.0, parsed=Parsed("phase_one", turn))).said.startswith("Zero points")


def test_cards_in_view_are_hinted_to_the_ears_but_are_not_names(table):
    table(f"{CONNECTEAM}; kitchen and job")
    assert table.listen.hints == ("kitchen", "job")
    assert table.listen.understand("it is kitchen and job", woke=True) == (
        Intent("cards", {"cards": ("kitchen", "job")}),
    )
