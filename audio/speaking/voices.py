"""Text to samples, by Piper or pyttsx3, behind one interface with a bounded cache."""

import importlib.util
import logging
import re
import threading
import unicodedata
from collections import OrderedDict
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from audio.child import Child, ChildError
from audio.recognition.models import piper_voice_path
from audio.samples import RATE, Samples, levelled, resample, trimmed

CACHE_SECONDS = 180
LONGEST_PIECE = 72  # characters; it bounds the wait for a piece, and the memory that Piper takes
QUICK_START = 45  # a longer first sentence is cut at its first pause, so that the first sound comes sooner
_ENVIRONMENT = {
    "PULSE_SERVER": "unix:/dev/null",  # espeak would otherwise start a sound server, though it plays nothing here
    "MALLOC_MMAP_THRESHOLD_": "2000000",  # Piper's large buffers go straight back, which lowers its peak
}
log = logging.getLogger(__name__)


class VoiceError(Exception):
    """No voice works. The message ends with the mend."""


@dataclass(frozen=True)
class Engine:
    name: Literal["piper", "pyttsx3"]
    voice: str  # Piper's model file, or an espeak voice


ESPEAK = Engine("pyttsx3", "gmw/en-US")


def choose_engines(choice: str, models_dir: Path) -> list[Engine]:
    """The engines to try, best first. pyttsx3 comes last in any case: a plain voice is better than none."""
    model = piper_voice_path(models_dir) if importlib.util.find_spec("piper") else None
    if choice == "piper" and model is None:
        log.warning("The Piper voice is not installed, so pyttsx3 speaks. To add it, run ./play from the checkout.")
    return [Engine("piper", str(model)), ESPEAK] if model and choice != "pyttsx3" else [ESPEAK]


class Voice:
    """Renders in a child process, which is replaced if it hangs or dies. One thread renders; any may look up."""

    def __init__(self, engines: list[Engine]) -> None:
        self._engines = list(engines)
        self.patience = 30.0  # seconds for one piece
        self._cache: OrderedDict[tuple[str, float], Samples] = OrderedDict()
        self._cache_lock = threading.Lock()
        self._closed = False
        self._child = self._start()

    @property
    def engine(self) -> Engine:
        return self._engines[0]

    def cached(self, text: str, pace: float = 1.0) -> Samples | None:
        with self._cache_lock:
            if (text, pace) in self._cache:
                self._cache.move_to_end((text, pace))
            return self._cache.get((text, pace))

    def render(self, text: str, pace: float = 1.0) -> Samples:
        """Mono samples with no silence around them, at the standard level."""
        if (samples := self.cached(text, pace)) is not None:
            return samples
        plain = speakable(text)
        samples = self._synthesise(plain, pace) if re.search(r"[^\W_]", plain) else np.zeros(0, np.float32)
        with self._cache_lock:
            self._cache[text, pace] = samples
            while sum(map(len, self._cache.values())) > CACHE_SECONDS * RATE:
                self._cache.popitem(last=False)
        return samples

    def close(self) -> None:
        self._closed = True
        self._child.end()

    def _start(self) -> Child:
        child = Child("audio.speaking.synthesisers", _ENVIRONMENT)
        child.send((self.engine.name, self.engine.voice))
        return child

    def _synthesise(self, text: str, pace: float) -> Samples:
        failures = 0
        while True:
            self._child.send((text, pace))
            try:
                reply = self._child.receive(self.patience)
            except ChildError as error:
                reply = str(error)
            if not isinstance(reply, str):
                sound, rate = reply
                return levelled(trimmed(resample(np.frombuffer(sound, np.int16).astype(np.float32), rate)))
            failures += 1
            self._replace_child(reply, give_up=failures % 2 == 0)

    def _replace_child(self, reason: str, *, give_up: bool) -> None:
        self._child.end()
        if self._closed or (give_up and len(self._engines) == 1):
            raise VoiceError(f"The voice does not work ({reason}). Run: sudo apt install espeak-ng")
        if give_up:
            log.warning("The Piper voice failed (%s), so pyttsx3 speaks. To mend it, run: tablehost setup", reason)
            del self._engines[0]
        self._child = self._start()


def speakable(text: str) -> str:
    """Only words and plain punctuation: the engines read [[this]] as phonemes, and control codes as commands."""
    text = unicodedata.normalize("NFKC", text).replace("\u2019", "'").replace("&", " and ")
    return " ".join(re.sub(r"[^\w.,:;!?'%+-]|_", " ", text).split())


def pieces(text: str) -> list[str]:
    """A text cut where a speaker would pause, so that one piece can sound while the next is rendered."""
    sentences = re.split(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Dr|St)\.)(?<!\bMrs\.)\s+", text.strip())
    pauses = ",:;" if len(sentences[0]) > QUICK_START else ":"  # what comes before a colon is often in the cache
    sentences[:1] = re.split(rf"(?<=.{{8}}[{pauses}])\s+(?=.{{8}})", sentences[0], maxsplit=1)
    return [piece for sentence in sentences for piece in _shortened(sentence) if piece]


def _shortened(sentence: str) -> list[str]:
    parts = []
    while len(sentence) > LONGEST_PIECE:
        head = sentence[:LONGEST_PIECE]
        joints = [found.start() for found in re.finditer(r"(?<=.{12}) (?=(?:and|or|but|that|when|if|with) )", head)]
        pause = max(head.rfind(f"{mark} ") for mark in ",:;") + 1
        cut = pause or max(joints, default=0) or head.rfind(" ") + 1 or LONGEST_PIECE
        parts.append(sentence[:cut].strip())
        sentence = sentence[cut:].strip()
    return [*parts, sentence]
