"""Takes out some of the colour that a room and a microphone give to speech."""

import numpy as np

from audio.samples import RATE, Samples

BANDS = np.geomspace(200, RATE / 2 + 200, 24) - 200  # hertz
SPEECH = -1.1 * np.log(np.maximum(BANDS, 500) / 500)  # the logarithm of its usual level in each band
STRENGTH, MOST = 0.6, 1.5  # a word has a colour of its own, which must stay


def evened(samples: Samples) -> Samples:
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(samples, 256), 512)[::128]
    level = np.log(np.mean(np.abs(np.fft.rfft(frames * np.hanning(512))) ** 0.6, axis=0) + 1e-9) / 0.6
    hertz = np.fft.rfftfreq(512, 1 / RATE) + 200
    nearness = np.exp(-np.square(np.log((BANDS[:, None] + 200) / hertz) / 0.35) / 2) / hertz
    lacking = SPEECH - (nearness * level).sum(axis=1) / nearness.sum(axis=1)
    lacking -= lacking[(BANDS > 500) & (BANDS < 2000)].mean()
    size = 1 << len(samples).bit_length()
    gain = np.exp(np.interp(np.fft.rfftfreq(size, 1 / RATE), BANDS, np.clip(STRENGTH * lacking, -MOST, MOST)))
    return np.fft.irfft(np.fft.rfft(samples, size) * gain)[: len(samples)].astype(np.float32)
