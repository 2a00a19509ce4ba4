import numpy as np
import pytest

from audio.samples import RATE
from grammars.understand import understand
from host.ears import Interrupt
from host.ears.candidates import Interpretation
from host.ears.interpret import Interpreter
from host.messages import Heard
from tests.support.speakers import MAN, ROBOT, WOMAN, hiss, say, silence

SUPERVISOR = "take the long blue piece and stand it on its end then put the small one across the top of it very gently"


def mixed(background, voice, at):
    sound = np.concatenate([background, silence(at + len(voice) / RATE)])[
        : max(len(background), at * RATE + len(voice))
    ]
    sound[at * RATE : at * RATE + len(voice)] += voice
    return sound


@pytest.mark.parametrize("voice", [MAN, WOMAN, ROBOT])
@pytest.mark.parametrize(
    ("moment", "command"),
    [
        ("idle", "play Connec'Team with four players"),
        ("phase_one", "the objectives are first, last and three cards"),
        ("pile", "kitchen and job"),
        ("building", "finished"),
    ],
)
def test_a_command_follows_the_wake_word(table, moment, command, voice):
    table.expect(moment)
    table.play(1, say(f"Computer, {command}", voice), 1.5)
    [heard] = table.of(Heard)
    assert list(heard.parsed.intents) == understand(command, moment, woke=True) != []
    assert heard.sure
    assert table.findings[0] == Interrupt()
    assert heard.began == pytest.approx(1, abs=0.25)


@pytest.mark.parametrize(("pause", "texts"), [(0.4, ["undo"]), (2.5, ["", "undo"]), (8, [""])])
def test_the_command_may_come_after_a_pause(table, pause, texts):
    table.expect("pile")
    table.play(0.5, say("computer"), pause, say("undo"), 1.5)
    assert [heard.text.lower() for heard in table.of(Heard)] == texts


@pytest.mark.parametrize("voice", [MAN, WOMAN, ROBOT])
def test_a_noise_after_the_wake_word_does_not_take_the_command_s_place(table, voice):
    table.expect("building", "building")
    called = say("computer", voice)
    table.play(0.5, called, hiss(0.5, float(np.abs(called).max()) / 12), 0.5, say("stop", voice), 2)
    assert [(heard.text, heard.sure) for heard in table.of(Heard) if heard.text] == [("stop", True)]


def test_cards_read_slowly_are_one_pile(table):
    table.expect("pile")
    table.play(0.5, say("computer, animal"), 0.7, say("water"), 0.7, say("and yellow"), 1.5)
    assert [intent.slots for intent in table.intents] == [{"cards": ("animal", "water", "yellow")}]


@pytest.mark.parametrize("voice", [MAN, WOMAN])
@pytest.mark.parametrize("talk", ["feed the cat", "open the curtains", "stop kicking the table", "play some jazz"])
def test_household_talk_is_not_mended_into_a_pile(table, talk, voice):
    table.expect("pile", "pile")
    table.play(0.5, say(f"Computer, {talk}.", voice), 2.5)
    assert table.of(Heard) and "cards" not in table.names


def test_talk_that_follows_a_command_is_not_part_of_it(table):
    table.expect("pile")
    table.play(0.5, say("computer, kitchen and job"), 0.4, say(SUPERVISOR, WOMAN), 1.5)
    assert [intent.slots for intent in table.intents] == [{"cards": ("kitchen", "job")}]


@pytest.mark.parametrize("voice", [MAN, WOMAN])
@pytest.mark.parametrize(("call", "names"), [("go back", ["undo"]), ("blurvel and plorg", [])])
def test_a_call_that_runs_into_long_talk_is_taken_only_if_its_words_are_plain(table, call, names, voice):
    table.expect("pile", "pile")
    table.play(0.5, say(f"Computer, {call}", voice), 0.15, say(SUPERVISOR, WOMAN), say(SUPERVISOR), 1)
    assert table.of(Heard) and table.names == names


def test_a_command_is_heard_while_the_supervisor_goes_on(table):
    table.expect("building")
    table.play(0.5, mixed(say(SUPERVISOR, WOMAN) * np.float32(0.7), say("computer, finished"), at=2), 1)
    assert table.names == ["finished"]
    assert table.of(Heard)[0].began == pytest.approx(2.5, abs=0.3)
    assert table.times[-1] < 5.5


@pytest.mark.parametrize(
    ("moment", "talk"),
    [
        ("building", "finished?"),
        ("building", "stop, done"),
        ("building", "my computer is slow"),
        ("building", "the computer finished"),
        ("building", SUPERVISOR),
        ("pile", "my computer is slow"),
        ("pile", "kitchen and job"),
        ("pile", "I like computer games and music"),
        ("ready", "are you ready for this one"),
        ("yes_no", "yesterday was nice"),
        ("idle", "yes"),
    ],
)
def test_table_talk_does_nothing(table, moment, talk):
    table.expect(moment)
    table.play(0.5, say(talk), 1.5, say(talk, WOMAN), 1.5)
    assert table.of(Heard) == []


@pytest.mark.parametrize(
    ("moment", "reply", "name"),
    [("yes_no", "yes", "yes"), ("yes_no", "no", "no"), ("number", "seven", "number"), ("ready", "ready", "ready")],
)
def test_a_fitting_reply_needs_no_wake_word_until_its_time_is_up(table, moment, reply, name):
    table.expect(moment)
    table.play(0.5, say(reply))
    ended = table.now
    table.play(1.5)
    table.expect(moment, wake_word_needed=True)
    table.play(0.1, say(reply), 1.5)
    assert table.names == [name]
    assert not table.of(Heard)[0].woke
    assert table.times[0] < ended + 0.5


@pytest.mark.parametrize(("decibels", "taken"), [(0, ["yes"]), (-10, ["yes"]), (-34, [])])
def test_a_reply_far_fainter_than_the_table_is_not_the_table_s(table, decibels, taken):
    table.expect("pile")
    table.play(0.5, say("computer, what's the score"), 1.5)
    table.expect("yes_no")
    table.play(0.5, say("yes") * 10 ** (decibels / 20), 1.5)
    assert table.names == ["score", *taken]


def test_a_table_that_is_faint_throughout_is_heard(table):
    table.expect("yes_no")
    table.play(0.5, say("yes") * 10 ** (-34 / 20), 1.5)
    assert table.names == ["yes"]


def test_a_reply_from_before_the_question_does_not_count(table):
    table.play(0.5, say("yes we did"), 0.1)
    table.expect("yes_no")
    table.play(1.5)
    assert table.findings == []


def test_free_speech_needs_no_wake_word(table):
    table.expect("word", free_speech=True)
    table.play(0.5, say("banana"), 1.5)
    assert [intent.slots["word"].lower() for intent in table.intents] == ["banana"]


def test_another_wake_word_leaves_the_default_only_for_the_reset(table):
    table.set(wake_word="jarvis")
    table.expect("pile")
    table.play(
        0.5, say("computer, undo"), 2, say("jarvis, what's the score"), 2, say("computer, reset the wake word"), 2
    )
    assert table.names == ["score", "reset_wake_word"]
    assert len(table.of(Interrupt)) == 1


@pytest.mark.parametrize(
    ("moment", "line"),
    [
        ("building", "Computer, finished."),
        ("building", "When it stands, say: computer, finished."),
        ("pile", "Start with computer. Then kitchen and job."),
        ("ready", "Say: ready."),
        ("yes_no", "Yes, or no?"),
        ("number", "Two. To four. Seven."),
        ("word", "Banana."),
    ],
)
def test_the_host_never_hears_itself_even_with_no_echo_cancelled(table, moment, line):
    table.expect(moment, free_speech=moment == "word")
    table.play(0.5)
    table.host_says(line, say(line, WOMAN))
    table.play(2)
    assert table.findings == []


def test_players_can_speak_over_the_host(table):
    table.expect("yes_no")
    table.play(0.5)
    table.host_says("I could not make that out. Was it the same word?", np.concatenate([say("yes"), silence(2)]))
    table.host_says("Say computer, then the cards.", np.concatenate([silence(1), say("computer, undo"), silence(1)]))
    assert table.names == ["yes", "undo"]


def test_a_player_may_repeat_the_host_s_last_word_at_once(table):
    table.expect("ready")
    table.play(0.5)
    table.host_says("Now say ready.", say("Now say ready.", WOMAN) * np.float32(0.5))
    table.play(0.25, say("ready"), 1.5)
    assert table.names == ["ready"]


def test_speech_in_progress_is_reported_and_settled_when_the_sound_ends(table):
    table.expect("building")
    table.play(1)
    assert table.ears.speech_began is None
    table.play(say("computer, finished"))
    assert table.ears.speech_began == pytest.approx(1, abs=0.25)
    table.findings += table.ears.flush(table.now)
    assert table.names == ["finished"]
    assert table.ears.speech_began is None


def test_the_size_of_the_blocks_changes_nothing(table):
    found = []
    for block in (160, 1000, 40_000):
        table.ears.reset()
        table.now, table.findings = 0.0, []
        table.play(0.5, say("computer, what can we play"), 1.5, block=block)
        found.append(table.findings)
    assert found[0] == found[1] == found[2] != []


def test_it_goes_on_after_the_microphone_was_lost_in_mid_word(table):
    table.expect("pile")
    table.play(0.5, say("computer, kitchen and job")[:RATE])
    table.now += 30
    table.channels = [1.0, 0.5]
    table.play(0.5, say("computer, whose turn is it"), 1.5)
    assert table.names == ["whose_turn"]


@pytest.mark.parametrize("voice", [MAN, WOMAN])
def test_a_pause_for_thought_does_not_end_an_unfinished_sentence(table, voice):
    table.expect("idle")
    table.play(0.5, say("computer, play connect team with", voice), 2, say("five players", voice), 2)
    assert [heard.parsed.intents for heard in table.of(Heard)] == [
        tuple(understand("play connect team with five players", "idle", woke=True))
    ]


def test_a_finished_sentence_is_not_waited_on(table):
    table.expect("idle")
    table.play(0.5, say("computer, play connect team with five players"))
    ended = table.now
    table.play(3)
    assert table.names == ["play", "players"] and table.times[-1] < ended + 0.8


@pytest.mark.parametrize(("name", "said_as"), [("Siobhan", "Shivawn"), ("Priya", "Preeya"), ("Will", "Will")])
def test_a_name_at_the_table_is_heard_again(table, name, said_as):
    """It may have to ask one speaker again, but it takes the name for no other."""
    table.expect("pile", hints=("Siobhan", "Priya", "Will"), names=("Siobhan", "Priya", "Will"))
    table.play(0.5, say(f"computer, skip {said_as}"), 3, say(f"computer, skip {said_as}", WOMAN), 3)
    heard = [(intent.name, intent.slots) for one in table.of(Heard) for intent in one.parsed.intents]
    assert heard == [("skip_player", {"who": (name,)})] * 2
    assert table.intents


@pytest.mark.parametrize("voice", [MAN, WOMAN])
@pytest.mark.parametrize("pause", [0.45, 1.0])
@pytest.mark.parametrize(("then", "names"), [("No, wait.", []), ("Not yet.", []), ("Open your eyes!", ["finished"])])
def test_a_finish_can_be_taken_back_after_a_pause(table, then, names, pause, voice):
    table.expect("building")
    table.play(0.5, say("Computer, finished.", voice), pause, say(then, voice), 2)
    assert table.names == names


def test_in_a_race_the_first_finish_is_not_lost_to_the_second(table):
    table.expect("racing")
    table.play(0.5, say("Computer, red finished."), 0.45, say("Computer, blue finished.", WOMAN), 2.5)
    assert table.intents[:1] == understand("red finished", "racing", woke=True)


@pytest.mark.parametrize("voice", [MAN, WOMAN])
@pytest.mark.parametrize("pause", [0.1, 0.45])
@pytest.mark.parametrize(("before", "names"), [("Whose turn is it", ["whose_turn"]), ("Pass the salt", [])])
def test_the_wake_word_may_come_last(table, before, names, pause, voice):
    table.expect("pile", "pile")
    table.play(0.5, say(before, voice), pause, say("computer", voice), 2)
    assert table.names == names


def test_talk_just_before_a_call_is_not_the_command(table):
    table.expect("pile", "pile")
    table.play(0.5, say("Undo.", WOMAN), 0.45, say("Computer,"), 0.4, say("whose turn is it?"), 2)
    assert table.names == ["whose_turn"]


@pytest.mark.parametrize("late", [0.3, 0.5, 0.7])
def test_its_own_voice_from_a_late_speaker_is_no_reply(table, late):
    text = "Shuffle the pieces, then say ready."
    own = say(text, WOMAN)
    table.expect("roles", "ready")
    table.play(0.5)
    table.host_says(text, np.concatenate([silence(late), own])[: len(own)])
    table.play(own[-round(late * RATE) :], 1)
    assert table.names == []
    table.play(say("ready"), 1)
    assert table.names == ["ready"]


@pytest.mark.parametrize("voice", [MAN, "flite:awb"])
def test_a_reply_may_begin_before_the_question_has_ended(table, voice):
    table.expect("same_word", "yes_no")
    reply = say("Yes.", voice)
    table.play(0.5)
    table.host_says("Same word?", np.concatenate([silence(0.6), reply[: RATE // 5]]))
    table.play(reply[RATE // 5 :], 1.5)
    assert table.names == ["yes"]


@pytest.mark.parametrize("voice", [MAN, WOMAN])
def test_a_move_of_the_draft_needs_no_wake_word(table, voice):
    moves = tuple(f"{card} {where}" for card in ("white", "bird", "liquid") for where in ("new pile", "on winter"))
    table.expect("draft", "draft", free_speech=True, moves=moves)
    table.play(0.5, say("White, on winter.", voice), 2)
    assert [intent.slots for intent in table.intents] == [{"card": "white", "onto": "winter"}]


@pytest.mark.parametrize(
    ("moment", "command"),
    [
        ("idle", "Mia is six"),
        ("idle", "play with us"),
        ("idle", "you be the architect"),
        ("idle", "let's build the piles ourselves"),
        ("idle", "what are our house rules"),
        ("idle", "forget Mia"),
        ("pile", "read back the turns"),
        ("pile", "the turn before was a match"),
        ("pile", "we're on five points"),
        ("pile", "count sofa and couch as the same"),
        ("pile", "shuffle the partners"),
        ("pile", "count slower"),
        ("dealt", "that's too hard"),
        ("dealt", "what does reptile mean"),
        ("roles", "Mia is always the builder"),
        ("roles", "make rounds thirty seconds longer"),
        ("roles", "what card was it again"),
        ("describing", "which brick"),
    ],
)
def test_the_households_commands_work_by_ear(table, moment, command):
    table.expect(moment, hints=("Mia", "Sam", *("reptile", "green") * (moment == "dealt")), names=("Mia", "Sam"))
    table.play(1, say(f"Computer, {command}."), 2)
    [heard] = table.of(Heard)
    assert list(heard.parsed.intents) == understand(command, moment, woke=True, names=("Mia", "Sam")) != []


@pytest.mark.parametrize(
    ("moment", "pause", "prompt"), [("yes_no", 1, True), ("yes_no", 4, False), ("ready", 1, False)]
)
def test_a_reply_is_expected_most_just_after_a_question(table, monkeypatch, moment, pause, prompt):
    found = []
    monkeypatch.setattr(Interpreter, "read", lambda *_, prompt, **__: found.append(prompt) or Interpretation(""))
    table.expect(moment, moment)
    table.play(pause, say("yes"), 1)
    assert found == [prompt]
