"""A picture of every pitch in a sound. Two voices saying one word differ from one voice mainly in this."""

import numpy as np

from audio.samples import RATE, Samples

WINDOW, HOP, SIZE = 1024, 320, 2048  # long enough to part the harmonics of two men, which Whisper's bands blur
PITCHES = np.geomspace(70, 440, 72)
MULTIPLES = (0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 5, 6, 7, 8)  # the halves tell a pitch from its octave
LEVELS_AT = (1, 2, 3, 6)
LAYERS = len(MULTIPLES) + len(LEVELS_AT)
NEIGHBOURS = 16  # bins on each side, against which a peak stands out

_TAPER = np.hanning(WINDOW).astype(np.float32)
PEAK_BINS, LEVEL_BINS = (np.rint(np.outer(PITCHES, m) * SIZE / RATE).astype(int) for m in (MULTIPLES, LEVELS_AT))


def harmonics(samples: Samples) -> Samples:
    """[frames, pitches, layers] at 50 frames a second: how each multiple of each pitch stands out, and how loud."""
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(samples, WINDOW // 2), WINDOW)[::HOP][:-1]
    size = np.abs(np.fft.rfft(frames * _TAPER, SIZE)[:, : PEAK_BINS.max() + 1])
    level = np.log(size / (size.max() + 1e-9) + 3e-3, dtype=np.float32)
    running = np.cumsum(np.pad(level, ((0, 0), (NEIGHBOURS + 1, NEIGHBOURS)), mode="edge"), axis=1)
    around = (running[:, 2 * NEIGHBOURS + 1 :] - running[:, : -2 * NEIGHBOURS - 1]) / (2 * NEIGHBOURS + 1)
    return np.concatenate([(level - around)[:, PEAK_BINS] * 1.5, level[:, LEVEL_BINS] / 2 + 1.5], axis=2)
