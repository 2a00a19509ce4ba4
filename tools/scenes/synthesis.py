"""Synthetic people, for the sentences that no corpus has.

Flite's rms, awb and slt speak the sentences that the host is scored on, so they are not here.
"""

import json
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import soundfile
import soxr
from huggingface_hub import hf_hub_download

from audio.samples import RATE, Samples
from tools.scenes.aligning import align
from tools.scenes.recordings import Recording, make_recording

# How often each speaks. Piper's are made from public-domain readings; cori, the one British voice, is slow to render.
TRAINED_VOICES = {
    "en_US-ljspeech-medium": 0.2,
    "en_US-john-medium": 0.24,
    "en_US-kristin-medium": 0.22,
    "en_US-norman-medium": 0.14,
    "en_GB-cori-high": 0.02,
    "espeak": 0.18,
}
HELD_OUT_VOICES = {"kal16": 1.0}
LEAST_FITTING = 0.6  # of a sentence's words: Piper babbles now and then


def say(text: str, voice: str, rng: np.random.Generator) -> Samples:
    pace = rng.uniform(0.85, 1.25)
    if voice.startswith("en_"):
        from piper import SynthesisConfig

        style = SynthesisConfig(length_scale=1 / pace, noise_scale=rng.uniform(0.3, 0.8))
        chunks = list(_piper(voice).synthesize(f"{text.capitalize()}{rng.choice(list('..?!'))}", style))
        samples, rate = np.concatenate([chunk.audio_float_array for chunk in chunks]), chunks[0].sample_rate
    else:
        with tempfile.NamedTemporaryFile(suffix=".wav") as out:
            if voice == "espeak":
                variant = f"{rng.choice(['en-us', 'en-gb'])}+{rng.choice(['m1', 'm3', 'm7', 'f2', 'f3', 'f5'])}"
                manner = ["-s", str(round(155 * pace)), "-p", str(rng.integers(25, 80))]
                command = ["espeak-ng", "-v", variant, *manner, "-w", out.name, text]
            else:
                command = ["flite", "-voice", voice, "--setf", f"duration_stretch={1.1 / pace}", "-t", text, out.name]
            subprocess.run(command, check=True)
            samples, rate = soundfile.read(out.name, dtype="float32")
    return np.asarray(soxr.resample(samples, rate, RATE), np.float32)


def synthesised(texts: Iterable[str], voices: dict[str, float], rng: np.random.Generator) -> Iterator[Recording]:
    onnxruntime.set_seed(int(rng.integers(2**31)))
    for text in texts:
        voice = str(rng.choice(list(voices), p=list(voices.values())))
        yield from as_recording(voice, "synthetic", text, say(text, voice, rng), rng)


def as_recording(
    voice: str, collection: str, text: str, said: Samples, rng: np.random.Generator
) -> Iterator[Recording]:
    """None where the voice did not say the text."""
    samples = np.pad(said, RATE // 10)
    samples += rng.normal(0, 3e-4, len(samples))  # the aligner cannot bear exact silence
    if (spans := align(text, samples)) and np.mean([span.fits for span in spans]) >= LEAST_FITTING:
        yield make_recording(voice, collection, samples, spans)


@cache
def _piper(voice: str) -> Any:
    from piper import PiperConfig, PiperVoice

    path = f"en/{voice.replace('-', '/')}/{voice}.onnx"
    model, settings = (hf_hub_download("rhasspy/piper-voices", name) for name in (path, f"{path}.json"))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    config = PiperConfig.from_dict(json.loads(Path(settings).read_bytes()))
    return PiperVoice(session=onnxruntime.InferenceSession(model, options), config=config)
