"""The players' own count, and their cry at the words."""

import numpy as np
import pytest

from audio.samples import RATE
from grammars.intents import Intent
from host.ears.answer.window import AnswerWindow
from host.ears.candidates import Interpretation
from host.ears.interpret import Interpreter
from host.messages import Answered, Foul, RefereeQuestion, Ruling
from host.referee.spoken import Referee
from tests.support.speakers import MAN, WOMAN, say

QUESTION = RefereeQuestion(("music", "loud"))


def together(first, second=None, seconds=0.0):
    voices = say(first, MAN), say(second or first, WOMAN)
    length = max(*map(len, voices), round(seconds * RATE))
    return sum(np.pad(voice, (0, length - len(voice))) for voice in voices)


def counted(*words, beat=0.75):
    return [together(word, seconds=beat) for word in words or ("one", "two", "three")]


@pytest.mark.parametrize("beat", [0.6, 0.9])
@pytest.mark.parametrize(("second", "verdict"), [("monkey", "match"), ("guitar", "miss")])
def test_the_words_after_their_own_count_are_ruled_on(table, beat, second, verdict):
    table.set(caution="bold")  # this is about finding the words, not about how sure the referee is of them
    table.expect("ready", "ready", question=QUESTION)
    table.play(1, *counted(beat=beat), together("monkey", second), 3)
    [answered] = table.findings
    assert answered.own_count
    assert answered.ruling.verdict == verdict


@pytest.mark.parametrize(("beat", "late"), [(0.6, 0.0), (0.6, 0.3), (0.9, -0.1), (0.9, 0.5)])
def test_the_answer_is_cut_where_it_begins_though_three_rings_on(table, monkeypatch, beat, late):
    cuts = []
    monkeypatch.setattr(AnswerWindow, "judged", lambda _, __, ___, spans, ____: cuts.extend(spans) or Ruling("match"))
    dry = [*counted("one", "two", beat=beat), together("three", seconds=beat + late), together("banana", seconds=1.5)]
    ring = np.random.default_rng(0).normal(0, 0.025, RATE) * np.exp(-np.arange(RATE) / RATE * 10)
    ring[0] = 1
    table.expect("ready", "ready", question=QUESTION)
    table.play(1, np.convolve(np.concatenate(dry), ring).astype(np.float32) / 2, 2)
    [cut] = cuts
    assert -0.21 < cut.began - (1 + sum(map(len, dry[:3])) / RATE) < 0.05


@pytest.mark.parametrize("word", ["forest", "fork", "floor", "cardboard", "pilot"])
def test_an_answer_that_sounds_like_more_counting_is_still_an_answer(table, word):
    table.expect("ready", "ready", question=QUESTION)
    table.play(1, *counted(), together(word), 4)
    assert [answered.own_count for answered in table.of(Answered)] == [True]


def test_two_people_who_count_to_four_are_asked_and_not_ruled_on(table):
    table.expect("ready", "ready", question=QUESTION)
    table.play(1, *counted("one", "two", "three", "four"), 4)
    assert table.of(Answered) == [Answered(Ruling("unsure", doubt="words"), own_count=True)]


@pytest.mark.parametrize("last", ["four", "cards"])
def test_one_person_who_counts_things_starts_no_turn(table, last):
    table.expect("ready", "ready", question=QUESTION)
    voices = [say(word, MAN) for word in ("one", "two", "three", last)]
    table.play(1, *(np.pad(voice, (0, max(round(0.75 * RATE) - len(voice), 0))) for voice in voices), 4)
    assert table.of(Answered) == []


@pytest.mark.parametrize("words", [("two", "three", "trumpet"), ("trumpet",)])
def test_other_counting_is_no_turn(table, words):
    table.expect("ready", "ready", question=QUESTION)
    table.play(1, *counted(*words), 4)
    assert table.of(Answered) == []


def test_a_two_that_sounds_like_go_does_not_set_the_host_counting(table, monkeypatch):
    go = Interpretation("go", (Intent("ready"),), listed=True, moment="ready")
    replies = iter([Interpretation(""), go])
    monkeypatch.setattr(Interpreter, "read", lambda *_, **__: next(replies, Interpretation("")))
    table.expect("ready", "ready", question=QUESTION)
    table.play(1, *counted(beat=1.0), together("monkey"), 4)
    assert next(replies, None) is None
    assert [type(finding) for finding in table.findings] == [Answered]


def test_a_go_just_after_another_word_is_still_taken(table):
    table.expect("ready", "ready", question=QUESTION)
    table.play(1, together("right", seconds=1.0), say("go"), 1.5)
    assert table.names == ["ready"]


def test_a_ready_just_after_a_sound_that_is_no_one_is_not_held_for_a_beat(table):
    def is_held(before):
        table.now = 0.0
        table.ears.reset()
        table.expect("ready", "ready", question=QUESTION)
        table.play(1, together(before, seconds=1.0), say("ready"), 0.6)
        return table.ears.speech_began is not None

    assert is_held("one")
    assert not is_held("hmm")


def test_a_count_with_nothing_after_it_is_reported(table):
    table.expect("ready", "ready", question=QUESTION)
    table.play(1, *counted(), 4)
    assert table.of(Answered) == [Answered(Ruling("unsure", doubt="silence"), own_count=True)]


def test_words_on_the_beat_that_the_referee_cannot_find_are_asked_about(table, monkeypatch):
    monkeypatch.setattr(Referee, "rule", lambda *_, **__: Ruling("unsure", doubt="silence"))
    table.expect("ready", "ready", question=QUESTION)
    table.play(1, *counted(), together("trumpet"), 4)
    assert table.of(Answered) == [Answered(Ruling("unsure", doubt="words"), own_count=True)]


def test_a_count_when_no_turn_is_due_is_only_talk(table):
    table.expect("ready", "ready")
    table.play(1, *counted(), together("trumpet"), 3)
    assert table.findings == []


def answered_and_cried(table, monkeypatch, found, cry, voice="flite:awb"):
    """The referee's finding is set, since no sound leaves it in doubt for certain."""
    monkeypatch.setattr(Referee, "rule", lambda *_, **__: found)
    table.expect("ready", "answer", question=QUESTION)
    table.play(0.5)
    table.ears.open_window(table.now)
    table.play(0.3, together("trumpet", seconds=0.7), 0.5, say(cry, voice) if cry else 0, 4)
    [answered] = table.findings
    table.findings.clear()
    return answered.ruling


UNSURE = Ruling("unsure", doubt="words", ended=1.25)


@pytest.mark.parametrize(
    ("cry", "verdict"),
    [
        *((cry, "match") for cry in ("yes", "yay", "woo hoo", "snap", "same", "I said trumpet too")),
        *((cry, "miss") for cry in ("no", "nope", "oh no", "ugh", "I said guitar")),
        *((sound, "unsure") for sound in ("ha ha ha", "ha", "what", "no way", "")),
    ],
)
def test_a_cry_settles_what_the_referee_could_not(table, monkeypatch, cry, verdict):
    """Any one voice may go unheard, but none may be taken wrongly."""
    rulings = []
    for voice in (MAN, WOMAN, "flite:awb"):
        table.now = 0.0
        table.ears.reset()
        rulings.append(answered_and_cried(table, monkeypatch, UNSURE, cry, voice))
    found = [(ruling.verdict, ruling.by_reaction) for ruling in rulings]
    assert set(found) <= {(verdict, verdict != "unsure"), ("unsure", False)}
    assert found.count((verdict, verdict != "unsure")) >= 2


def test_a_groan_may_pass_for_a_laugh_but_never_for_a_cheer(table, monkeypatch):
    assert answered_and_cried(table, monkeypatch, UNSURE, "aw").verdict in ("miss", "unsure")


@pytest.mark.parametrize(
    "found", [Ruling("miss", ended=1.25), Ruling("unsure", doubt="words", foul=Foul("on_card", "loud"), ended=1.25)]
)
def test_a_cheer_changes_neither_a_sure_ruling_nor_a_likely_foul(table, monkeypatch, found):
    assert answered_and_cried(table, monkeypatch, found, "yes") == found


def waited_for(table, monkeypatch, *after_the_words):
    """How long after the window opened the finding came, and its verdict."""
    monkeypatch.setattr(Referee, "rule", lambda *_, **__: UNSURE)
    table.expect("ready", "answer", question=QUESTION)
    table.ears.open_window(opened := table.now)
    before = len(table.findings)
    table.play(0.3, together("trumpet", seconds=0.7), 0.95)
    if table.findings[before:]:
        table.expect("same_word", "yes_no")
    table.play(*after_the_words, 2)
    return table.times[before] - opened, table.findings[before].ruling.verdict


def test_a_slow_cry_is_waited_for(table, monkeypatch):
    assert waited_for(table, monkeypatch, 0.2, say("yes", MAN))[1] == "match"


def test_a_cry_that_follows_a_laugh_counts(table, monkeypatch):
    assert waited_for(table, monkeypatch, 0.2, say("ha ha", WOMAN), 0.2, say("yes", MAN))[1] == "match"


def test_a_table_that_never_cries_out_is_asked_sooner_until_it_does(table, monkeypatch):
    first, *_, fourth = (waited_for(table, monkeypatch)[0] for _ in range(4))
    assert fourth < first - 0.5
    assert waited_for(table, monkeypatch, 0.1, say("yes", MAN))[1] == "unsure" and table.names == ["yes"]
    assert waited_for(table, monkeypatch)[0] == pytest.approx(first, abs=0.1)
