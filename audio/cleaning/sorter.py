"""Sorts the channels as the sound arrives, so that their mean is fit to listen to."""

import numpy as np

from audio.cleaning.roles import OPPOSED, SPOKEN, STEP, SUSTAINED, Numbers, Survey, measure
from audio.samples import Samples

MEMORY = 400  # steps of levels
REVIEW = 25  # steps between two looks, while nothing sounds
FADING = 0.995  # of the covariance, at each step that sounds
ENOUGH = 25  # steps that sound, before a channel is taken for processed
ECHO = 30  # steps after the host has spoken
WORST_OFFSET = 0.01
LOWEST_FLOOR, MOST_GAIN = -70.0, 20.0  # decibels; beside a processed channel, raw ones are often very faint


class ChannelSorter:
    """Silences noise and a board's processed channel, and turns inverted ones over. Channels keep their places.

    Nothing is final: a channel that was silenced returns as soon as somebody is heard on it.
    """

    def __init__(self, channels: int, *, by_seat: bool = False) -> None:
        self._by_seat = by_seat
        self._offset: Samples | None = None
        self._levels = np.zeros((MEMORY, channels))  # a ring
        self._steps = self._sounded = self._echo_left = 0
        self._floor = np.full(channels, np.inf)
        self._together = np.zeros((channels, channels))
        self._noise, self._processed = np.zeros(channels, bool), np.zeros(channels, bool)
        self._signs = np.ones(channels)
        self._boost: float | None = None
        self._gains = np.ones(channels, np.float32)

    def sort(self, block: Samples, *, host_sounds: bool = False) -> Samples:
        """[frames, channels], best in whole steps of 20 ms."""
        block = self._centred(block)
        if block.shape[1] == 1 or (block[:, 0] == block[:, 1:].T).all():
            return block
        for levels, together in zip(*measure(block), strict=True):
            # Some boards give what is played as a channel, which must not pass for the best microphone.
            self._echo_left = ECHO if host_sounds else self._echo_left - 1
            if self._echo_left <= 0 or self._steps < SUSTAINED:
                self._learn(levels, together)
        return block * self._gains

    def _centred(self, block: Samples) -> Samples:
        mean = block.sum(axis=0) / np.float32(max(len(block), 1))
        self._offset = (
            mean if self._offset is None else self._offset + (mean - self._offset) * min(len(block) / STEP / 25, 1)
        )
        return block - self._offset if np.abs(self._offset).max() > WORST_OFFSET else block

    def _learn(self, levels: Numbers, together: Numbers) -> None:
        self._levels[self._steps % MEMORY] = levels
        self._steps += 1
        sounds = bool((levels > self._floor + SPOKEN).any())
        if sounds:
            self._sounded += 1
            self._together = FADING * self._together + together / (together.trace() + 1e-14)
        is_urgent = self._steps <= REVIEW or (sounds and (self._sounded <= ENOUGH or self._steps % SUSTAINED == 0))
        if is_urgent or self._steps % REVIEW == 0:
            self._review(in_a_pause=not sounds)

    def _review(self, *, in_a_pause: bool) -> None:
        in_order = np.roll(self._levels, -self._steps, axis=0)[-self._steps :]
        survey = Survey(in_order, self._together)
        self._floor = survey.floor
        self._noise = survey.noise | (self._noise & (not survey.has_speech))
        if in_a_pause and self._sounded >= ENOUGH and not self._by_seat:
            self._processed = survey.processed(~self._noise & ~survey.silent)
        used = ~self._noise & ~self._processed
        heard = used & ~survey.silent
        agreement = (survey.likeness * np.outer(self._signs, self._signs))[heard.argmax()]
        self._signs[heard & (agreement < OPPOSED)] *= -1
        if self._boost is None and self._processed.any() and heard.any():  # once: the echo canceller learns each gain
            self._boost = 10 ** (np.clip(LOWEST_FLOOR - survey.floor[heard].max(), 0, MOST_GAIN) / 20)
        self._gains = (used * self._signs * (self._boost or 1)).astype(np.float32)
