"""Tells speech from other sound, frame by frame, and cuts it into stretches between pauses."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime

from audio.files import RATE, Samples

FRAME = 512
FRAME_SECONDS = FRAME / RATE
SILERO = Path(__file__).with_name("silero") / "silero_vad_16k_op15.onnx"
CONTEXT = 64  # samples before the frame that Silero also reads

STARTS_SPEECH, KEEPS_SPEECH = 0.35, 0.2  # Silero's probability
PAUSE = 0.3  # seconds without speech that end a stretch
# A café is speech to Silero. So the table's speech must also stand out, by these decibels.
ABOVE_BACKGROUND = 6.0
BELOW_PEAK = 22.0
NEW_VOICE = 12.0  # above all of the stretch so far, which was then only background
BACKGROUND_SECONDS, PEAK_SECONDS, ONSET_SECONDS = 8.0, 2.0, 0.25
SILENT = -80.0  # decibels of full scale


class SpeechDetector:
    """Silero's voice detector, with quiet microphones turned up for it."""

    MOST_GAIN, TARGET_PEAK, PEAK_DECAY = 16.0, 0.3, 0.99

    def __init__(self) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(str(SILERO), options, providers=["CPUExecutionProvider"])
        self._state = np.zeros((2, 1, 128), np.float32)
        self._context = np.zeros(CONTEXT, np.float32)
        self._peak = self.TARGET_PEAK / self.MOST_GAIN

    def probability(self, frame: Samples) -> float:
        self._peak = max(self._peak * self.PEAK_DECAY, float(np.abs(frame).max()), self.TARGET_PEAK / self.MOST_GAIN)
        sound = np.concatenate([self._context, frame * np.float32(self.TARGET_PEAK / self._peak)])
        self._context = sound[-CONTEXT:]
        inputs = {"input": sound[None], "state": self._state, "sr": np.array(RATE, np.int64)}
        probability, self._state = self._session.run(None, inputs)
        return float(probability[0, 0])


@dataclass(frozen=True)
class Stretch:
    """Speech with no pause in it."""

    began: float
    ended: float


class Endpointer:
    def __init__(self) -> None:
        self._detector = SpeechDetector()
        self._levels: deque[float] = deque(maxlen=round(BACKGROUND_SECONDS / FRAME_SECONDS))
        self._stretch_levels: deque[float] = deque(maxlen=round(PEAK_SECONDS / FRAME_SECONDS))
        self.current: Stretch | None = None  # as far as it has come
        self.last_speech = -np.inf

    def step(self, frame: Samples, t: float) -> Stretch | None:
        """Take the frame that ends at `t`. A stretch is returned once, when the pause after it is long enough."""
        probability, level = self._detector.probability(frame), _level(frame)
        self._levels.append(level)
        if probability > (KEEPS_SPEECH if self.current else STARTS_SPEECH) and self._stands_out(level):
            self._extend(level, t)
        elif self.current and t - self.current.ended >= PAUSE:
            return self.cut()
        return None

    def cut(self) -> Stretch | None:
        """End the stretch here."""
        stretch, self.current = self.current, None
        self._stretch_levels.clear()
        return stretch

    def _stands_out(self, level: float) -> bool:
        background = sorted(self._levels)[len(self._levels) // 5]
        return level > max(
            background + ABOVE_BACKGROUND, max(self._stretch_levels, default=SILENT) - BELOW_PEAK, SILENT
        )

    def _extend(self, level: float, t: float) -> None:
        before_onset = list(self._stretch_levels)[: -round(ONSET_SECONDS / FRAME_SECONDS)]
        if self.current is None:
            began = t - FRAME_SECONDS
        elif before_onset and level > max(before_onset) + NEW_VOICE and t - self.current.began > 2 * ONSET_SECONDS:
            began = t - ONSET_SECONDS / 2
            self._stretch_levels.clear()
        else:
            began = self.current.began
        self._stretch_levels.append(level)
        self.current, self.last_speech = Stretch(began, t), t


_TAPER = np.hanning(FRAME).astype(np.float32)
_VOICE_BAND = slice(200 * FRAME // RATE, 6000 * FRAME // RATE)


def _level(frame: Samples) -> float:
    """Decibels of full scale, without hum and rumble."""
    power = np.abs(np.fft.rfft(frame * _TAPER)[_VOICE_BAND]) ** 2
    return float(10 * np.log10(power.sum() * 16 / 3 / FRAME**2 + 1e-12))
