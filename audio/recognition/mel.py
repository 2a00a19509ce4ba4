"""The log-mel picture of a sound that Whisper reads."""

from functools import cache

import numpy as np

from audio.samples import RATE, Samples

BANDS = 80
WINDOW, HOP = 400, 160


def log_mel(samples: Samples) -> Samples:
    """[bands, frames], with 100 frames a second."""
    padded = np.pad(samples, WINDOW // 2, mode="reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, WINDOW)[::HOP][:-1]
    power = np.abs(np.fft.rfft(frames * np.hanning(WINDOW + 1)[:-1].astype(np.float32))) ** 2
    # Not `@`: it would wake a pool of threads that then spin.
    levels = np.log10(np.maximum(np.einsum("bf,tf->bt", filters(), power), 1e-10))
    return np.ascontiguousarray((np.maximum(levels, levels.max() - 8) + 4) / 4, np.float32)


@cache
def filters() -> Samples:
    """Triangles of equal area on Slaney's mel scale, which is linear up to 1 kHz (15 mel)."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2 / 1000) / step, BANDS + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp((mels - 15) * step))[:, None]
    low, middle, high = edges[:-2], edges[1:-1], edges[2:]
    hertz = np.fft.rfftfreq(WINDOW, 1 / RATE)
    triangles = np.maximum(0, np.minimum((hertz - low) / (middle - low), (high - hertz) / (high - middle)))
    return np.asarray(triangles * 2 / (high - low), np.float32)
