"""All that is done to sound between the card and the ears."""

import numpy as np

from audio.cleaning.echo import SPAN, EchoCanceller
from audio.cleaning.sorter import ChannelSorter
from audio.samples import BLOCK, RATE, Samples


class Microphones:
    def __init__(self, channels: int, *, by_seat: bool = False) -> None:
        self._sorter = ChannelSorter(channels, by_seat=by_seat)
        self._echo = EchoCanceller(channels)
        self._since_played = SPAN * BLOCK
        self.silent_for = 0.0  # seconds in which no sample has differed from the last: a mute button

    def process(self, heard: Samples, played: Samples) -> Samples:
        """Whole blocks of [frames, channels], and what was sent to the speaker meanwhile."""
        host_sounds = bool(played.any())
        self._since_played = 0 if host_sounds else self._since_played + len(played)
        if (heard == heard[0]).all():
            self.silent_for += len(heard) / RATE
        elif self._since_played > SPAN * BLOCK:  # a muted board may still give what is played as a channel
            self.silent_for = 0.0
        heard = self._sorter.sort(heard, host_sounds=host_sounds)
        starts = range(0, len(played), BLOCK)
        return np.concatenate([self._echo.process(heard[at : at + BLOCK], played[at : at + BLOCK]) for at in starts])
