"""How well and how soon the ears understand. Run: python -m tools.benchmarks.hearing [--voices DIR]"""

import argparse
import time
from collections import Counter
from pathlib import Path

import numpy as np

from audio.files import read_sound
from audio.samples import RATE, trimmed
from grammars.understand import understand
from host.ears import Ears
from host.messages import Heard, Listen
from host.storage import paths
from host.storage.settings import Settings
from tests.support.speakers import say, silence

VOICES = ("espeak-ng:en-gb", "espeak-ng:en-us", "flite:slt", "flite:rms", "flite:awb")
# The lines of both lists are model-written.
COMMANDS = (
    ("idle", "Computer, play team three with five players"),
    ("idle", "Computer, teach us"),
    ("phase_one", "Computer, we have nine piles"),
    ("phase_one", "Computer, the objectives are streak, last and three players"),
    ("pile", "Computer, garden and green"),
    ("pile", "Computer, winter, sport and cold"),
    ("pile", "Computer, whose turn is it?"),
    ("pile", "Computer, that was a miss"),
    ("ready", "Computer, can we say a verb?"),
    ("ready", "We're ready"),
    ("same_word", "Yes we did"),
    ("players", "Six"),
    ("building", "Computer, we give up"),
    ("building", "Computer, time"),
)
TALK = (
    ("building", "Are you finished?"),
    ("building", "Stop, no, we're done"),
    ("building", "Your computer stopped again"),
    ("pile", "Let's do garden and green"),
    ("pile", "This computer is too loud"),
    ("ready", "Is everybody nearly ready for dinner?"),
)
BLOCK = RATE // 50


def hear(ears, sound, moment):
    """The sure intents, whether anything was unsure, and when the last finding came, counting the time it took."""
    ears.reset()
    ears.expect(Listen(moment, moment), 0.0)
    heard, busy_until, found_at = [], 0.0, 0.0
    for end in range(BLOCK, len(sound), BLOCK):
        started = time.process_time()
        findings = ears.feed(sound[end - BLOCK : end, None], end / RATE)
        busy_until = max(busy_until, end / RATE) + time.process_time() - started
        if new := [finding for finding in findings if isinstance(finding, Heard)]:
            heard, found_at = heard + new, busy_until
    intents = [intent for one in heard if one.sure for intent in understand(one.text, moment, woke=one.woke)]
    return intents, any(not one.sure for one in heard), found_at


def outcome(wanted, intents, unsure):
    return "right" if intents == wanted else "wrong" if intents else "asked again" if unsure else "missed"


def in_a_room(voice, rng):
    """An echo that dies away in 0.4 s and is as strong as the direct sound. The loudest 128 ms have level 0.1."""
    response = rng.normal(size=RATE // 2) * 10 ** (-3 * np.arange(RATE // 2) / (0.4 * RATE))
    response /= np.linalg.norm(response)
    response[0] = 1
    size = len(voice) + len(response)
    wet = np.fft.irfft(np.fft.rfft(voice, size) * np.fft.rfft(response, size), size)
    loudest = np.square(wet[: size // 2048 * 2048]).reshape(-1, 2048).mean(axis=1).max()
    return (wet * 0.1 / np.sqrt(loudest)).astype(np.float32)


def synthetic(ears):
    commands, talk, waits = Counter(), Counter(), []
    for voice in VOICES:
        for moment, line in COMMANDS:
            speech = say(line, voice)
            intents, unsure, found_at = hear(ears, np.concatenate([silence(1), speech, silence(2)]), moment)
            commands[outcome(understand(line.removeprefix("Computer, "), moment, woke=True), intents, unsure)] += 1
            waits += [found_at - 1 - len(speech) / RATE] * bool(intents)
        for moment, line in TALK:
            intents, unsure, _ = hear(ears, np.concatenate([silence(1), say(line, voice), silence(2)]), moment)
            talk["acted on" if intents else "asked again" if unsure else "ignored"] += 1
    print(f"Synthetic commands: {dict(commands)}\nTalk close to a command: {dict(talk)}")
    print(
        "From the end of speech to its text: median {:.2f} s, 95% within {:.2f} s".format(
            *np.percentile(waits, [50, 95])
        )
    )


def over_the_supervisor(ears, folder, scenes):
    rng, outcomes = np.random.default_rng(1), Counter()

    def recording(pattern):
        files = sorted(folder.glob(pattern))
        samples = trimmed(read_sound(files[rng.integers(len(files))])[:, 0])
        return samples / np.abs(samples).max()

    for _ in range(scenes):
        words = [recording("commands/computer__*"), silence(0.15), recording("commands/stop__*")]
        command = in_a_room(np.concatenate(words), rng)
        sound = in_a_room(np.resize(recording("talk/*"), len(command) + 4 * RATE), rng)
        sound[2 * RATE : 2 * RATE + len(command)] += command
        intents, unsure, _ = hear(ears, np.concatenate([sound, silence(1)]), "building")
        outcomes[outcome(understand("stop", "building", woke=True), intents, unsure)] += 1
    print(f'"Computer, stop" over talk at equal loudness: {dict(outcomes)}')


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--voices", type=Path, help="real recordings: commands/computer__*, commands/stop__*, talk/*")
    parser.add_argument("--scenes", type=int, default=60)
    options = parser.parse_args()
    ears = Ears(paths.models_dir(), Settings())
    synthetic(ears)
    if options.voices:
        over_the_supervisor(ears, options.voices, options.scenes)


if __name__ == "__main__":
    main()
