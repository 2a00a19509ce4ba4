"""Tables for the tests' players: one on the virtual sound card, and a simulated room that echoes."""

import json
import subprocess
import threading
import time

import numpy as np

from audio.samples import BLOCK
from tests.support.command import COMMAND


class LiveTable:
    """`tablehost play` in its own process, on a virtual card."""

    patience = 40.0  # on a loaded machine a reply is late, and saying it again would give the command twice

    def __init__(self, card, state, *options, command=COMMAND):
        self.card, self.events, self.log = card, [], []
        self.last_sound, self.sounded_at, self.came_at = None, 0.0, []
        self.process = subprocess.Popen(
            [*command, "play", "--json", "--seed", "1", "--state", state, *options],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        threading.Thread(target=self._read_events, daemon=True).start()
        threading.Thread(target=lambda: [self.log.append(line) for line in self.process.stderr], daemon=True).start()

    def sound(self, samples):
        self.last_sound = samples
        self.card.play(samples)
        self.sounded_at = time.monotonic()

    def wait(self, seconds, until=bool):
        end = time.monotonic() + seconds
        while time.monotonic() < end and not until():
            assert self.process.poll() is None, "".join(self.log)
            time.sleep(0.01)

    def wait_for_log(self, words, times=1):
        self.wait(120, lambda: sum(words in line for line in self.log) >= times)
        assert sum(words in line for line in self.log) >= times, self.log

    def close(self):
        self.process.kill()
        self.process.wait()

    def _read_events(self):
        for line in self.process.stdout:
            self.came_at.append(time.monotonic())
            self.events.append(json.loads(line))


class Tapes:
    """Keeps both sides of a simulated table, and with `echo` sends the host's back into the room, louder."""

    def __init__(self, echo=0.0):
        self.heard, self.played = [], []
        self.room = None
        response = np.random.default_rng(0).normal(0, 0.012, 4800) * 10 ** (-3 * np.arange(4800) / 5600)
        response[0] = 1
        self._response = np.pad(response, (2 * BLOCK, 0)).astype(np.float32) * echo

    def __call__(self, heard, played):
        self.heard.append(heard)
        self.played.append(played)
        if self._response.any() and played.any():
            self.room.play(np.convolve(played, self._response))
