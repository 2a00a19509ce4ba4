"""Finds out whether Vosk helps on this machine, by running the host's own ears with it and without."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from audio.recognition.models import VOSK_PASSED
from audio.recognition.vosk import Vosk, megabytes_taken
from audio.samples import RATE, Samples, levelled, resample
from grammars.language import load
from host.ears import Ears
from host.messages import Heard, Listen
from host.storage.settings import DEFAULT_WAKE_WORD

OTHER_MEGABYTES = 900  # for the rest of the host, and the system
MOST_DELAY = 0.3  # seconds of processor time that it may add to an utterance
LEVEL = 0.05
# Each sentence is heard twice: (its speed, and so its pitch; the noise as a share of its level).
# In a quiet room the ears miss nothing, and there would be no telling whether Vosk helps.
CONDITIONS = ((1.15, 0.15), (0.88, 0.4))


@dataclass(frozen=True)
class Finding:
    helps: bool
    reason: str


@dataclass(frozen=True)
class Tally:
    heard: int  # of the phrases
    mistaken: int  # for a command that was not given, in phrases or in talk
    seconds: float  # an utterance


@dataclass(frozen=True)
class _Scene:
    listen: Listen
    sound: Samples
    meant: str  # empty for talk


def settle_vosk(folder: Path, ears: Ears, render: Callable[[str], Samples]) -> Finding:
    """Try the installed model, and turn it on or off by what is found. It stays off if the trial is cut short."""
    (folder / VOSK_PASSED).unlink(missing_ok=True)
    finding = try_vosk(folder, ears, render)
    if finding.helps:
        (folder / VOSK_PASSED).write_text(finding.reason + "\n")
    return finding


def try_vosk(folder: Path, ears: Ears, render: Callable[[str], Samples]) -> Finding:
    """Raises `ModelError` for a model that cannot be used at all."""
    megabytes = megabytes_taken(folder)
    if megabytes + OTHER_MEGABYTES > (installed := _installed_megabytes()):
        return Finding(False, f"It takes {megabytes:.0f} MB of memory, too much of this machine's {installed:.0f} MB")
    scenes, usual = _scenes(render), ears.extras
    try:
        tallies = []
        for extras in ([], usual or [Vosk(folder)]):
            ears.extras = list(extras)
            _tally(ears, scenes[:1])  # the first hearing also loads things
            tallies.append(_tally(ears, scenes))
    finally:
        ears.extras = usual
        ears.reset()
    phrases = sum(bool(scene.meant) for scene in scenes)
    return compared(tallies[0], tallies[1], megabytes, phrases, len(scenes) - phrases)


def compared(without: Tally, using: Tally, megabytes: float, phrases: int, talk: int) -> Finding:
    delay = max(using.seconds - without.seconds, 0)
    figures = (
        f"with it the host heard {using.heard} of {phrases} phrases in noise, and {without.heard} without. "
        f"In those and {talk} sentences of talk it heard {using.mistaken} commands that were not given, "
        f"and {without.mistaken} without. It takes {megabytes:.0f} MB, and adds {delay:.2f} s to an utterance"
    )
    if using.mistaken > without.mistaken:
        return Finding(False, f"It causes mistakes: {figures}")
    if delay > MOST_DELAY:
        return Finding(False, f"It is too slow: {figures}")
    if using.heard <= without.heard:
        return Finding(False, f"It does not help: {figures}")
    return Finding(True, f"It helps: {figures}")


def _installed_megabytes() -> float:
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 1e6


def _scenes(render: Callable[[str], Samples]) -> list[_Scene]:
    script, chance = load("addressing")["trial"], np.random.default_rng(0)
    scenes = []
    for kind in ("phrases", "talk"):
        for moment, text in script[kind]:
            for speed, noise in CONDITIONS:
                voice = resample(levelled(render(text.format(wake=DEFAULT_WAKE_WORD)), LEVEL), RATE * speed)
                sound = np.pad(voice, (RATE // 2, RATE // 2))
                sound += chance.normal(0, noise * LEVEL, len(sound))
                scenes.append(_Scene(Listen(moment, moment), sound[:, None], text if kind == "phrases" else ""))
    return scenes


def _tally(ears: Ears, scenes: Sequence[_Scene]) -> Tally:
    heard = mistaken = 0
    began = time.process_time()
    for scene in scenes:
        ears.reset()
        ears.expect(scene.listen, 0.0)
        end = len(scene.sound) / RATE
        findings = [*ears.feed(scene.sound, end), *ears.flush(end)]
        got = [
            intent
            for one in findings
            if isinstance(one, Heard) and one.sure and one.parsed
            for intent in one.parsed.intents
        ]
        meant = scene.listen.understand(scene.meant.removeprefix("{wake}, "), woke=True) if scene.meant else ()
        heard += bool(got) and tuple(got) == meant
        mistaken += bool(got) and tuple(got) != meant
    return Tally(heard, mistaken, (time.process_time() - began) / len(scenes))
