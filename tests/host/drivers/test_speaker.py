import numpy as np
import pytest

from audio.devices.mixer import Mixer
from audio.samples import RATE
from audio.speaking.sounds import BEAT, sound
from host.drivers.speaker import LastBeat, Reached, Speaker, Speaking, spoken_pieces
from host.messages import Count, Listen, Play, Say
from host.storage.settings import Settings

READY = Listen("ready", "ready")
COUNT = Count(("one", "two", "three"))


class Stage:
    """A speaker whose every piece lasts half a second, stepped from one due time to the next."""

    def __init__(self, *outputs):
        self.unrendered = set()
        self.mixer = Mixer()
        self.speaker = Speaker(self.rendered, self.mixer, Settings(volume=10))
        self.now = 0.0
        self.add(*outputs)

    def rendered(self, text, pace):
        return None if text in self.unrendered else np.full(RATE // 2, 0.5, np.float32)

    def add(self, *outputs):
        for output in outputs:
            self.speaker.add(output, self.now)

    def until(self, end):
        notices = []
        while self.now <= end:
            notices += [(round(self.now, 2), notice) for notice in self.speaker.advance(self.now)]
            self.now = self.speaker.next_time(self.now)
        self.now = end
        return notices


def speech(notices):
    return [(t, notice.text) for t, notice in notices if isinstance(notice, Speaking) and notice.text]


def reached(notices):
    return [(t, notice.output) for t, notice in notices if isinstance(notice, Reached)]


def test_a_text_is_reported_once_and_the_listening_starts_as_it_ends():
    say = Say("Apple! One point.")
    assert Stage(say, READY).until(9) == [
        (0, Reached(say)),
        (0, Speaking("Apple!")),
        (0.5, Speaking(None)),
        (0.65, Speaking("One point.")),
        (1.15, Speaking(None)),
        (1.15, Reached(READY)),
    ]


def test_the_first_piece_sounds_before_the_rest_is_rendered():
    stage = Stage(Say("Apple! One point."))
    stage.unrendered = {"One point."}
    assert speech(stage.until(3)) == [(0, "Apple!")]
    assert list(stage.speaker.unspoken()) == ["One point."]
    stage.unrendered = set()
    assert speech(stage.until(9)) == [(3, "One point.")]


def test_a_count_waits_for_all_its_words_and_marks_its_last():
    stage = Stage(COUNT)
    stage.unrendered = {"Three."}
    assert stage.until(1) == []
    stage.unrendered = set()
    assert (2.4, LastBeat(pytest.approx(1 + 2 * BEAT))) in stage.until(9)


def test_a_hushed_count_has_no_last_word_and_keeps_what_is_waited_for():
    stage = Stage(COUNT, Say("Well?"), READY)
    stage.until(1)
    stage.speaker.hush(1)
    assert stage.until(9) == [(1, Speaking(None)), (1, Reached(READY))]
    assert not stage.mixer.pull(RATE)[RATE // 10 :].any()


def test_only_the_latest_listen_is_reported():
    stage = Stage(Say("One."), Listen("number", "number"), Say("Two."), READY)
    assert [output for _, output in reached(stage.until(9))] == [Say("One."), Say("Two."), READY]


def test_a_held_sentence_is_said_again_from_its_start():
    stage = Stage(Say("First. Second. Third."))
    stage.until(1)
    stage.speaker.hold(1)
    assert stage.until(4) == [(1, Speaking(None))]
    stage.speaker.held = False
    notices = stage.until(9)
    assert (speech(notices), reached(notices)) == ([(4, "Second."), (4.65, "Third.")], [])


def test_a_time_call_starts_at_once_and_the_sentence_follows_it():
    stage = Stage(Say("First. Second."))
    stage.until(0.3)
    stage.add(Say("One minute.", urgent=True))
    assert speech(stage.until(9)) == [(0.3, "One minute."), (0.95, "First."), (1.6, "Second.")]


def test_a_time_call_is_not_held():
    stage = Stage(Say("First."))
    stage.speaker.hold(0)
    stage.add(Say("One minute.", urgent=True))
    assert speech(stage.until(9)) == [(0, "One minute.")]


def test_a_tick_sounds_over_speech_without_stopping_it():
    stage = Stage(Say("First. Second."))
    stage.until(0.3)
    stage.add(Play("tick", urgent=True))
    notices = stage.until(9)
    assert (reached(notices), speech(notices)) == ([(0.3, Play("tick", urgent=True))], [(0.65, "Second.")])


def test_the_volume_applies_to_the_next_piece():
    stage = Stage(Say("First."))
    stage.speaker.settings = Settings(volume=4)
    stage.until(0)
    assert stage.mixer.pull(1)[0] == pytest.approx(0.5 * Settings(volume=4).gain)


def test_the_games_names_are_respelt():
    said = spoken_pieces("Connec'Team, TEAM3 or TEAM3VS3?")
    assert " ".join(said) == "Connect Team, Team Three or Team Three versus Three?"


def test_a_verdict_is_spoken_as_its_sound_dies_away():
    [(t, _)] = speech(Stage(Play("match"), Say("Apple!")).until(9))
    assert 0.1 < t < len(sound("match")) / RATE
