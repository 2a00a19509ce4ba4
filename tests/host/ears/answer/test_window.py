import numpy as np
import pytest

from audio.samples import RATE
from host.ears.timing import LATE_CRY
from host.messages import Answered, Heard, RefereeQuestion, Ruling
from host.referee.spoken import Referee
from tests.support.speakers import WOMAN, say, silence

BEAT = 0.8


@pytest.fixture
def handed(monkeypatch):
    """What the real referee is given."""
    calls, rule = [], Referee.rule

    def watched(self, clips, question, **more):
        calls.append({"clips": clips, **more})
        return rule(self, clips, question, **more)

    monkeypatch.setattr(Referee, "rule", watched)
    return calls


def together(*voices):
    length = max(map(len, voices))
    return sum(np.pad(voice, (0, length - len(voice))) for voice in voices)


def count(table, seats=(1, 2), one=None, two=None, three=None):
    """The host counts, and the players' sounds come on those beats."""
    table.expect("ready", "answer", question=RefereeQuestion(("fruit", "yellow"), len(seats)), seats=seats)
    for word, players in (("one", one), ("two", two), ("three", three)):
        sound = together(silence(0.4 if word == "three" else BEAT), silence(0) if players is None else players)
        if word == "three":
            table.ears.open_window(table.now)
        table.host_says(word, sound[: round(0.4 * RATE)])
        table.play(sound[round(0.4 * RATE) :])


def spoken_seconds(clip):
    loud = np.flatnonzero(np.abs(clip[:, 0]) > 0.02)
    return (loud[-1] - loud[0]) / RATE


@pytest.mark.parametrize("delay", [0.0, 0.4, 2.5])
def test_the_words_reach_the_referee_whole_and_soon(table, handed, delay):
    words = together(say("banana"), say("banana", WOMAN))
    table.channels = [1.0, 0.9, 0.8]
    count(table)
    table.play(delay, words)
    ended = table.now
    table.play(5)
    [answered] = table.findings
    assert answered.ruling.verdict != "miss"
    assert answered.ruling.doubt != "silence"
    assert table.times[0] < ended + 0.5 + LATE_CRY * (answered.ruling.verdict == "unsure")
    [clip] = handed[-1]["clips"]
    assert clip.shape[1] == 3
    assert spoken_seconds(clip) == pytest.approx(spoken_seconds(words[:, None]), abs=0.02)
    assert handed[-1]["count_ends"] == pytest.approx(0.7, abs=0.05)


def test_an_answer_right_on_three_is_not_cut_off(table, handed):
    count(table, three=say("banana"))
    table.play(5)
    assert len(table.of(Answered)) == 1
    assert spoken_seconds(handed[0]["clips"][0]) == pytest.approx(spoken_seconds(say("banana")[:, None]), abs=0.02)


def test_players_who_count_along_are_waited_for(table, handed):
    count(table, one=say("one"), two=say("two"), three=say("three"))
    table.play(0.6, say("banana"))
    assert table.findings == []
    table.play(5)
    assert [type(finding) for finding in table.findings] == [Answered]


def test_silence_ends_the_window(table):
    count(table)
    ended = table.now
    table.play(8)
    assert table.findings == [Answered(Ruling("unsure", doubt="silence"))]
    assert table.times[0] == pytest.approx(ended + 4, abs=0.1)


def test_talk_that_never_stops_does_not_keep_it_open(table):
    count(table)
    table.play(0.2, say("banana and then we all went on talking about it for ever and ever without a break"), 0.5)
    assert len(table.of(Answered)) == 1


@pytest.mark.parametrize("word", ["stop", "computer", "wait"])
def test_any_word_after_three_is_an_answer(table, word):
    count(table)
    table.play(0.2, say(word), 5)
    assert [type(finding) for finding in table.findings] == [Answered]


@pytest.mark.parametrize(("beat", "delay"), [("one", 0.0), ("two", 0.35)])
@pytest.mark.parametrize(("words", "name"), [("wait", "pause"), ("no", "no"), ("I'll help", "offer_help")])
def test_the_count_can_be_stopped_until_three(table, beat, delay, words, name):
    count(table, **{beat: np.concatenate([silence(delay), say(words)])})
    table.play(0.2)
    assert table.names == [name]
    table.expect("ready")
    table.play(6)
    assert [type(finding) for finding in table.findings] == [Heard]


@pytest.mark.parametrize("words", [("banana", "lemon"), ("banana", "lemon", "melon")])
def test_one_at_a_time_gives_a_clip_for_each_player(table, handed, words):
    table.set(one_at_a_time=True)
    count(table, seats=(1, 2, 3)[: len(words)], three=say("three"))
    table.play(*(part for word in words for part in (1.2, say(word))), 1)
    assert len(table.of(Answered)) == 1
    lengths = [spoken_seconds(say(word)[:, None]) for word in words]
    assert list(map(spoken_seconds, handed[0]["clips"])) == pytest.approx(lengths, abs=0.02)


def test_one_at_a_time_does_not_wait_for_ever_for_the_second(table):
    table.set(one_at_a_time=True)
    count(table)
    table.play(0.5, say("banana"), 6)
    assert [answered.ruling.verdict for answered in table.of(Answered)] == ["unsure"]


@pytest.mark.parametrize(("mapped", "gains"), [((4, 3, 2, 1), [0.6, 0.4]), ((1, 2), None), ((1, 2, 3, 9), None)])
def test_the_answering_seats_microphones_are_picked_if_all_are_there(table, handed, mapped, gains):
    table.set(seat_channels=mapped)
    table.channels = [0.4, 0.6, 0.8, 1.0]
    count(table, seats=(3, 4))
    table.play(0.2, say("banana"), 1)
    peaks = np.abs(handed[0]["clips"][0]).max(axis=0) / 0.3
    assert peaks == pytest.approx(gains or table.channels, abs=0.02)


def test_seats_are_learnt_when_they_speak_alone(table, handed):
    for seat, channels in ((1, [1.0, 0.5]), (2, [0.5, 1.0])):
        table.channels = channels
        table.expect("pile", seats=(seat,))
        table.play(0.5, say("computer, fruit and yellow"), 1.5)
        count(table)
        table.play(0.2, say("banana"), 1)
    assert handed[0]["seats"] == []
    assert [np.abs(clip).max(axis=0).argmax() for clip in handed[1]["seats"]] == [0, 1]
