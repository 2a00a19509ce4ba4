"""Tells speech from other sound, frame by frame, and cuts it into stretches between pauses."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime

from audio.samples import RATE, Samples

FRAME = 512
FRAME_SECONDS = FRAME / RATE
SILERO = Path(__file__).with_name("silero") / "silero_vad_16k_op15.onnx"
CONTEXT = 64  # samples before the frame that Silero also reads

STARTS_SPEECH, KEEPS_SPEECH = 0.35, 0.2  # Silero's probability
SHORTEST = 0.07  # seconds
PAUSE = 0.3  # seconds without speech that end a stretch
# A café is speech to Silero. So the table's speech must also stand out, by these decibels.
ABOVE_BACKGROUND = 4.5
FAR_ABOVE, PITCHED = 8.0, 0.5  # Silero misses some short words in noise; a loud vowel counts without it
STILL, STILL_SECONDS = 3.0, 1.0  # in a still room Silero rests
BELOW_PEAK = 22.0
NEW_VOICE = 12.0  # above all of the stretch so far, which was then only background
BACKGROUND_SECONDS, PEAK_SECONDS, ONSET_SECONDS = 8.0, 2.0, 0.25
SILENT = -80.0  # decibels of full scale


class SpeechDetector:
    """Silero's voice detector, with quiet microphones turned up for it."""

    MOST_GAIN, TARGET_PEAK = 16.0, 0.2
    GAIN_STEP = 1.02  # a frame; a quicker change would flatten the onsets that Silero goes by

    def __init__(self) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(str(SILERO), options, providers=["CPUExecutionProvider"])
        self._state = np.zeros((2, 1, 128), np.float32)
        self._context = np.zeros(CONTEXT, np.float32)
        self._gain = 0.0

    def probability(self, frame: Samples) -> float:
        peak = max(float(np.abs(frame).max()), self.TARGET_PEAK / self.MOST_GAIN)
        wanted = max(self.TARGET_PEAK / peak, 1.0)
        self._gain = min(max(wanted, self._gain / self.GAIN_STEP), self._gain * self.GAIN_STEP) or min(wanted, 4.0)
        sound = np.concatenate([self._context, np.clip(frame * np.float32(self._gain), -1, 1)])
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
        self._spoken: deque[tuple[float, float]] = deque(maxlen=round(PEAK_SECONDS / FRAME_SECONDS))  # time, level
        self._stirred = 0.0
        self.current: Stretch | None = None  # as far as it has come

    def step(self, frame: Samples, t: float) -> Stretch | None:
        """Take the frame that ends at `t`. A stretch is returned once, when the pause after it is long enough."""
        power = np.abs(np.fft.rfft(frame * _TAPER, 2 * FRAME)) ** 2 * _VOICE_BAND
        level = float(10 * np.log10(power.sum() * 8 / 3 / FRAME**2 + 1e-12))
        self._levels.append(level)
        rise = level - sorted(self._levels)[len(self._levels) // 5]
        floor = max(max((loud for _, loud in self._spoken), default=SILENT) - BELOW_PEAK, SILENT)
        if rise > STILL or self.current:
            self._stirred = t
        needed = KEEPS_SPEECH if self.current else STARTS_SPEECH
        detected = t - self._stirred < STILL_SECONDS and self._detector.probability(frame) > needed
        if level > floor and (rise > ABOVE_BACKGROUND if detected else rise > FAR_ABOVE and _has_pitch(power)):
            self._extend(level, t)
        elif self.current and t - self.current.ended >= PAUSE:
            stretch = self.cut()
            return stretch if stretch and stretch.ended - stretch.began > SHORTEST else None
        return None

    def cut(self) -> Stretch | None:
        """End the stretch here."""
        stretch, self.current = self.current, None
        self._spoken.clear()
        return stretch

    def _extend(self, level: float, t: float) -> None:
        began = self.current.began if self.current else t - FRAME_SECONDS
        self._spoken.append((t, level))
        earlier = max((loud for then, loud in self._spoken if then < t - ONSET_SECONDS), default=np.inf)
        if level > earlier + NEW_VOICE and t - began > 2 * ONSET_SECONDS:
            while self._spoken[0][1] <= earlier:
                self._spoken.popleft()
            began = self._spoken[0][0] - FRAME_SECONDS
        self.current = Stretch(began, t)


_TAPER = np.hanning(FRAME).astype(np.float32)
_HERTZ = np.fft.rfftfreq(2 * FRAME, 1 / RATE)
_VOICE_BAND = (_HERTZ > 200) & (_HERTZ < 6000)  # no hum or rumble
_PERIODS = slice(RATE // 450, RATE // 90)
_TAPER_OVERLAP = np.correlate(_TAPER, _TAPER, "full")[FRAME - 1 :] / np.square(_TAPER).sum()


def _has_pitch(power: np.ndarray) -> bool:
    """Whether the frame repeats as a vowel does. Dishes ring too, but higher."""
    likeness = np.fft.irfft(power * (_HERTZ < 1500))
    return bool((likeness[_PERIODS] / _TAPER_OVERLAP[_PERIODS]).max() > PITCHED * np.fft.irfft(power)[0])
