import numpy as np

from audio.samples import RATE
from audio.speaking.sounds import sound
from host.drivers.waiting import WaitingSound


class Room:
    """The card and the clock."""

    def __init__(self):
        self.now, self.signals = 0.0, []
        self.waiting = WaitingSound(self, lambda: self.now)

    def play(self, samples):
        self.signals += [self.now] * np.array_equal(samples, sound("wait"))

    def work(self, spoken_to, until):
        while self.now < until:
            self.waiting.work_goes_on(spoken_to, 1.0)
            self.now += 0.25
        return self.signals


def test_only_a_slow_reply_is_signalled_and_a_very_slow_one_again():
    assert Room().work(0, until=1.1) == []
    assert Room().work(0, until=4) == [1.25]
    assert Room().work(0, until=6) == [1.25, 5.25]


def test_never_once_the_reply_has_begun():
    room = Room()
    room.now = 0.5
    room.waiting.play(np.zeros(RATE // 10, np.float32))
    assert room.work(0, until=6) == []


def test_never_over_the_hosts_own_voice():
    room = Room()
    room.waiting.play(np.zeros(3 * RATE, np.float32))
    assert room.work(0.5, until=4) == [3]
