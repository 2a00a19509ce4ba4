"""Which channels of one answer the referee should hear, and how."""

from dataclasses import dataclass

import numpy as np

from audio.cleaning.roles import IN_STEP, STEP, Survey, roles_in
from audio.cleaning.separation import distinct_channels, is_a_microphone_each
from audio.samples import Samples

SURELY_IN_STEP = 0.85


@dataclass(frozen=True)
class Wiring:
    channels: list[int]
    gains: Samples  # one for each of them; negative where it is inverted
    a_microphone_each: bool = False

    def applied(self, clip: Samples) -> Samples:
        chosen = clip[:, self.channels]
        return np.asarray((chosen - chosen.sum(axis=0) / max(len(clip), 1)) * self.gains, np.float32)


def wiring_of(clip: Samples, *, by_seat: bool = False) -> Wiring:
    """One board's raw microphones, made alike; or a microphone each; or else the loudest live channel.

    With `by_seat` the settings say that each channel is a player's own, which is believed unless they are one board's.
    """
    if len(clip) < STEP:
        return Wiring([], np.ones(0, np.float32))
    live = [channel for channel, role in enumerate(roles_in(clip)) if role in ("live", "inverted")]
    kept = [live[one] for one in distinct_channels(clip[:, live] - clip[:, live].mean(axis=0))] if live else []
    if len(kept) < 2:
        return Wiring(kept, np.ones(len(kept), np.float32))
    survey = Survey.of(clip[:, kept])
    size = np.sqrt(survey.together.diagonal()) + 1e-14
    in_step = np.abs(survey.likeness) > (SURELY_IN_STEP if by_seat else IN_STEP)
    board = in_step[in_step[in_step.sum(axis=1).argmax()]].any(axis=0)
    if not board.all() and (by_seat or is_a_microphone_each(clip[:, kept])):
        return Wiring(kept, np.ones(len(kept), np.float32), a_microphone_each=True)
    if board.sum() < 2:
        return Wiring([kept[size.argmax()]], np.ones(1, np.float32))
    gains = np.sign(survey.likeness[board.argmax()]) * size[board].max() / size
    return Wiring(np.array(kept)[board].tolist(), gains[board].astype(np.float32))
