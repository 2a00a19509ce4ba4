"""The speech engines. This module runs as a child process of `audio.speaking.voices`, which is their one interface."""

import json
import os
import threading
import time
import wave
from pathlib import Path
from typing import Protocol

from audio.child import Parent
from audio.memory import give_back_memory

Rendering = tuple[bytes, int]  # 16-bit samples, and their rate


class Synthesiser(Protocol):
    def render(self, text: str, pace: float) -> Rendering: ...


class Pyttsx3:
    """One espeak engine for the life of the process: making one for each sentence crashes."""

    WORDS_A_MINUTE = 170

    def __init__(self, voice: str) -> None:
        import pyttsx3
        from pyttsx3.drivers import _espeak  # noqa: PLC2701  # nothing public says whether it is busy

        self._busy = _espeak.IsPlaying
        self._engine = pyttsx3.init("espeak")
        self._engine.proxy.setBusy(False)  # from now on, commands are carried out as they are given
        self._engine.setProperty("voice", voice)
        self._finished = threading.Event()
        self._engine.connect("finished-utterance", lambda **_: self._finished.set())
        # pyttsx3 writes only to a path. This one is in memory, so a full disk does not silence the host.
        self._path = f"/dev/fd/{os.memfd_create('speech')}"

    def render(self, text: str, pace: float) -> Rendering:
        os.truncate(self._path, 0)
        self._finished.clear()
        self._engine.setProperty("rate", round(self.WORDS_A_MINUTE * pace))
        # espeak works on a thread. Finding it busy, pyttsx3 would cancel the rate just set, or the sentence itself.
        while self._busy():
            time.sleep(0.001)
        self._engine.save_to_file(text, self._path)
        self._engine.runAndWait()
        self._finished.wait()  # runAndWait can return before the file is written
        with wave.open(self._path) as sound:
            return sound.readframes(sound.getnframes()), sound.getframerate()


class Piper:
    BRISKNESS = 0.92  # the voice was recorded reading books

    def __init__(self, model: str) -> None:
        import onnxruntime
        from piper import PiperConfig, PiperVoice

        from audio.speaking.vocoding import HalvedSession

        onnxruntime.set_seed(1)  # the model draws noise; seeded, the same sentences give the same samples
        options = onnxruntime.SessionOptions()
        options.enable_cpu_mem_arena = False  # the arena would keep what the longest sentence needed
        options.enable_mem_pattern = False
        options.intra_op_num_threads = 2 if (os.cpu_count() or 1) >= 4 else 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._voice = PiperVoice(
            session=HalvedSession(Path(model), options),
            config=PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes())),
        )

    def render(self, text: str, pace: float) -> Rendering:
        from piper import SynthesisConfig

        # With no noise in the durations a sentence always takes the same time, whatever was said before it.
        style = SynthesisConfig(length_scale=self.BRISKNESS / pace, noise_w_scale=0.0)
        chunks = self._voice.synthesize(text, style)
        return b"".join(chunk.audio_int16_bytes for chunk in chunks), self._voice.config.sample_rate


def serve(parent: Parent) -> None:
    """Answer each request with a rendering, or with a line of text that says why there is none."""
    engine, voice = parent.receive()
    try:
        synthesiser: Synthesiser = Piper(voice) if engine == "piper" else Pyttsx3(voice)
        while True:
            parent.send(synthesiser.render(*parent.receive()))
            give_back_memory()
    except Exception as error:
        parent.send(" ".join(f"{type(error).__name__}: {error}".split())[:200])


if __name__ == "__main__":
    serve(Parent())
