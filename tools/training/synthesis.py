"""Synthetic people: Flite and eSpeak, and real recordings given another pitch, throat and pace."""

import subprocess
import tempfile
from collections.abc import Iterator, Sequence

import numpy as np
import parselmouth
import soundfile
import soxr

from tools.training.clips import RATE, Clip, make_clip

FLITE_PITCH = {"slt": 190, "rms": 105, "awb": 130, "kal16": 105}


def flite(texts: Sequence[str], rng: np.random.Generator) -> Iterator[Clip]:
    """Flite's four voices, and eSpeak for one text in five."""
    with tempfile.NamedTemporaryFile(suffix=".wav") as out:
        for text in texts:
            voice = str(rng.choice([*FLITE_PITCH, "espeak"]))
            if voice == "espeak":
                variant = f"{rng.choice(['en-us', 'en-gb'])}+{rng.choice(['m1', 'm3', 'm7', 'f2', 'f3', 'f5'])}"
                pace, pitch = str(rng.integers(120, 190)), str(rng.integers(25, 80))
                command = ["espeak-ng", "-v", variant, "-s", pace, "-p", pitch, "-w", out.name, text]
            else:
                command = ["flite", "-voice", voice, "-t", text, "-o", out.name]
                command += ["--setf", f"duration_stretch={rng.uniform(0.85, 1.35)}"]
                command += ["--setf", f"int_f0_target_mean={FLITE_PITCH[voice] * rng.uniform(0.8, 1.5)}"]
            subprocess.run(command, check=True)
            samples, rate = soundfile.read(out.name, dtype="float32")
            yield make_clip(text, voice, "flite", soxr.resample(samples, rate, RATE))


def revoiced(clips: Sequence[Clip], rng: np.random.Generator) -> Iterator[Clip]:
    """The same words as a man, a woman or a child might say them."""
    parselmouth.praat.run(f"random_initializeWithSeedUnsafelyButPredictably({rng.integers(2**31)})")
    for clip in clips:
        pitch = float(np.exp(rng.uniform(np.log(85), np.log(330))))
        throat = float(np.clip((pitch / 160) ** 0.18 * rng.normal(1, 0.06), 0.8, 1.3))
        pace = rng.uniform(0.75, 1.2)
        sound = parselmouth.Sound(np.pad(clip.samples, 800).astype(np.float64), RATE)
        try:
            changed = parselmouth.praat.call(
                sound, "Change gender", 70, 450, throat, pitch, rng.uniform(0.4, 1.6), pace
            )
        except parselmouth.PraatError:
            continue  # it has no voiced stretch
        yield make_clip(clip.text, f"{clip.speaker}~", f"{clip.collection}~", changed.values[0].astype(np.float32))
