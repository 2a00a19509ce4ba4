from dataclasses import replace

import numpy as np
import pytest

from audio.samples import RATE
from host.ears import Ears
from host.messages import Heard, Listen
from host.storage.settings import Settings
from tests.support.speakers import hiss, installed_models, silence


class Table:
    """Plays sound to the ears in a quiet room, and keeps the time."""

    def __init__(self, ears):
        self.ears, self.now, self.findings, self.times = ears, 0.0, [], []
        self.channels = [1.0]  # how loudly each microphone hears

    def expect(self, moment, waits_for="command", **fields):
        self.ears.expect(Listen(waits_for, moment, **fields), self.now)

    def set(self, **settings):
        self.ears.settings = replace(self.ears.settings, **settings)

    def play(self, *parts, block=320):
        """Each part is a sound, or a pause in seconds."""
        sound = np.concatenate([part if isinstance(part, np.ndarray) else silence(part) for part in parts])
        sound = (sound + hiss(len(sound) / RATE, 0.0005))[:, None] * np.float32(self.channels)
        for start in range(0, len(sound), block):
            piece = sound[start : start + block]
            self.now += len(piece) / RATE
            found = self.ears.feed(piece, self.now)
            self.findings += found
            self.times += [self.now] * len(found)

    def host_says(self, text, heard_as):
        self.ears.host_speaking(text, self.now)
        self.play(heard_as)
        self.ears.host_speaking(None, self.now)

    def of(self, kind):
        return [finding for finding in self.findings if isinstance(finding, kind)]

    @property
    def intents(self):
        sure = [heard for heard in self.of(Heard) if heard.sure]
        return [intent for heard in sure for intent in heard.parsed.intents]

    @property
    def names(self):
        return [intent.name for intent in self.intents]


@pytest.fixture(scope="package")
def ears():
    return Ears(installed_models(), Settings())


@pytest.fixture
def table(ears):
    ears.settings = Settings()
    ears.reset()
    return Table(ears)
