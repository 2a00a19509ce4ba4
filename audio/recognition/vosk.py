"""Vosk with a grammar for the moment. Its library ends the process on several kinds of misuse, all kept out here."""

import json
import subprocess
import sys
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from audio.recognition.models import ModelError
from audio.recognition.recognisers import Expected, Spot
from audio.samples import RATE, Samples

UNKNOWN = "[unk]"
# Under a grammar any talk comes back as its words with full confidence, so a finding is a hint and no more.
FIT_OF_A_SPOT = -6.0
FIT_OF_OTHER_TEXTS = -1.0
TRIAL_SECONDS = 120
_TRIAL = """
import pathlib, sys
def kilobytes(field): return int(pathlib.Path("/proc/self/status").read_text().split(field)[1].split()[0])
before = kilobytes("VmRSS:")
import vosk
vosk.SetLogLevel(-1)
vosk.KaldiRecognizer(vosk.Model(sys.argv[1]), 16000, '["[unk]"]').AcceptWaveform(bytes(16000))
print(kilobytes("VmHWM:") - before)
"""


@dataclass(frozen=True)
class VoskOpinion:
    guesses: tuple[str, ...]

    def fit(self, texts: Sequence[str]) -> list[float]:
        return [0.0 if text.lower() in self.guesses or not self.guesses else FIT_OF_OTHER_TEXTS for text in texts]


class Vosk:
    def __init__(self, folder: Path) -> None:
        megabytes_taken(folder)
        import vosk  # only now: the trial has shown that its native library loads

        vosk.SetLogLevel(-1)
        self._model = vosk.Model(str(folder))  # with no path, or a language, it would go online
        self._new_recogniser = vosk.KaldiRecognizer
        self._lock = threading.Lock()
        self._grammar = lru_cache(maxsize=8)(self._write_grammar)

    def knows(self, phrase: str) -> bool:
        """Vosk would silently drop an unknown word, such as a player's name, and match the rest of its phrase."""
        words = phrase.split()
        return bool(words) and all("\0" not in word and self._model.vosk_model_find_word(word) >= 0 for word in words)

    def listen(self, samples: Samples, expected: Expected) -> VoskOpinion:
        phrases = tuple(f"{expected.wake_word} {phrase}".strip() for phrase in expected.phrases)
        heard = " ".join(word["word"] for word in self._words(samples, phrases))
        # A grammar is only pairs of words, so what comes back may be none of its phrases.
        return VoskOpinion((expected.phrases[phrases.index(heard)],) if heard and heard in phrases else ())

    def spot(self, samples: Samples, word: str) -> Spot | None:
        found, wanted = self._words(samples, (word,)), word.split()
        for first in range(len(found)):
            run = found[first : first + len(wanted)]
            if [one["word"] for one in run] == wanted:
                return Spot(run[0]["start"], run[-1]["end"], FIT_OF_A_SPOT)
        return None

    def _words(self, samples: Samples, phrases: tuple[str, ...]) -> list[dict[str, Any]]:
        sound = (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()
        with self._lock:
            if not (grammar := self._grammar(phrases)):
                return []
            # A recogniser for each clip: changing a used one's grammar crashes, and an old one keeps growing.
            recogniser = self._new_recogniser(self._model, RATE, grammar)
            recogniser.SetWords(True)
            recogniser.AcceptWaveform(sound)
            return list(json.loads(recogniser.FinalResult()).get("result", []))

    def _write_grammar(self, phrases: Iterable[str]) -> str:
        """Empty where the model knows none of the phrases."""
        known = [phrase for phrase in phrases if self.knows(phrase)]
        return json.dumps(known + [UNKNOWN] * self.knows(UNKNOWN), ensure_ascii=False) if known else ""


def megabytes_taken(folder: Path) -> float:
    """By the library and this model, at their peak. Raises where it cannot be used."""
    mend = "Run: tablehost setup, or name another folder as vosk_model in the settings"
    if not (folder / "am" / "final.mdl").is_file():
        raise ModelError(f"{folder} holds no Vosk model. {mend}")
    if not all((folder / "graph" / name).is_file() for name in ("HCLr.fst", "Gr.fst")):
        raise ModelError(f"The Vosk model in {folder} has a fixed graph and ignores grammars. Use a small model")
    # A damaged model kills whoever loads it, so a child process goes first.
    try:
        command = [sys.executable, "-c", _TRIAL, str(folder)]
        trial = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=TRIAL_SECONDS)
    except subprocess.TimeoutExpired:
        raise ModelError(f"The Vosk model in {folder} did not load within {TRIAL_SECONDS} s. {mend}") from None
    if b"libatomic" in trial.stderr:
        raise ModelError("Vosk lacks a system library. Run: sudo apt install libatomic1")
    if trial.returncode:
        raise ModelError(f"The Vosk model in {folder} is damaged. {mend}")
    return int(trial.stdout.split()[-1]) / 1000
