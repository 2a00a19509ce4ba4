"""What the boards that people own make of one sound at the table."""

import numpy as np

from audio.samples import RATE


def noise(length, level, seed):
    return np.random.default_rng(seed).normal(0, level, length).astype(np.float32)


def raw(sound, count):
    """Microphones a few centimetres apart, each with its own faint hiss."""
    return [np.roll(sound, late) + noise(len(sound), 3e-4, seed) for seed, late in enumerate((0, 2, 3, 1)[:count])]


def processed(sound):
    """Late, louder, and with its peaks pressed down."""
    return np.tanh(8 * np.roll(sound + noise(len(sound), 1e-4, 9), RATE // 30)) / 2


BOARDS = {
    "two microphones": lambda sound: (raw(sound, 2), ["live"] * 2),
    "unequal gains": lambda sound: ([raw(sound, 2)[0] / 4, raw(sound, 2)[1]], ["live"] * 2),
    "one inverted": lambda sound: ([raw(sound, 2)[0], -raw(sound, 2)[1]], ["live", "inverted"]),
    "the first of four inverted": lambda sound: ([-raw(sound, 4)[0], *raw(sound, 4)[1:]], ["inverted", *["live"] * 3]),
    "loud hiss": lambda sound: ([noise(len(sound), 0.2, 7), *raw(sound, 1)], ["noise", "live"]),
    "hiss as loud as a room": lambda sound: ([*raw(sound / 20, 1), noise(len(sound), 0.004, 7)], ["live", "noise"]),
    "hum": lambda sound: (
        [0.3 * np.sign(np.sin(np.arange(len(sound)) * 2 * np.pi * 50 / RATE)), *raw(sound, 1)],
        ["noise", "live"],
    ),
    "stuck at full scale": lambda sound: ([np.ones(len(sound)), *raw(sound, 1)], ["silent", "live"]),
    "out of order": lambda sound: (
        [0 * sound] * 2 + raw(sound, 4) + [0 * sound] * 2,
        ["silent"] * 2 + ["live"] * 4 + ["silent"] * 2,
    ),
    "processed, raw and playback": lambda sound: (
        [processed(sound), *raw(sound / 4, 4), 0 * sound],
        ["processed", *["live"] * 4, "silent"],
    ),
}


def through(board, sound):
    """[frames, channels], and what each channel is."""
    channels, roles = BOARDS[board](sound)
    return np.stack(channels, axis=1).astype(np.float32), roles
