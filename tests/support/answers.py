"""Synthetic players who answer on the same beat."""

import numpy as np

from audio.samples import RATE
from tests.support.speakers import MAN, WOMAN, say

# Samples by which each seat's voice reaches each microphone late.
DELAYS = ((0, 2, 2, 0), (2, 0, 2, 4), (0, 0, 2, 2))


def at_once(*words, microphones=1, voices=(MAN, WOMAN, "flite:awb"), start=0.6, seconds=2.4):
    clip = np.random.default_rng(1).normal(0, 0.002, (round(seconds * RATE), microphones)).astype(np.float32)
    for seat, (word, voice) in enumerate(zip(words, voices, strict=False)):
        samples = say(word, voice)
        for microphone in range(microphones):
            first = round((start + 0.04 * seat) * RATE) + DELAYS[seat][microphone]
            clip[first : first + len(samples), microphone] += samples
    return clip
