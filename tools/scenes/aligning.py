"""Finds when each word of a known text is said, with PocketSphinx."""

from functools import cache

import numpy as np
import pocketsphinx
import soxr

from audio.samples import RATE, Samples
from grammars.words import pronunciations
from tools.scenes.sentences import Span, words_of

STEP = RATE // 100  # the aligner's frame
CHILD_SPEED = 0.85  # the aligner knows only adults, whom a slowed child resembles
WORST_FIT = -0.0036  # of a word's frames, on average


@cache
def _aligner() -> pocketsphinx.Decoder:
    return pocketsphinx.Decoder(lm=None, bestpath=False, topn=2, beam=1e-36, wbeam=1e-24, loglevel="FATAL")


def align(text: str, samples: Samples, *, is_child: bool = False) -> list[Span]:
    """Nothing where the sound is not that text."""
    aligner, words, speed = _aligner(), words_of(text), CHILD_SPEED if is_child else 1.0
    if not words or not all(map(pronunciations, words)):
        return []
    for word in words:
        if not aligner.lookup_word(word):
            aligner.add_word(word, " ".join(pronunciations(word)[0]), update=False)
    heard = soxr.resample(samples, RATE * speed, RATE)
    aligner.set_align_text(" ".join(words))
    aligner.start_utt()
    aligner.process_raw((heard * (20_000 / np.abs(heard).max(initial=1e-6))).astype(np.int16).tobytes(), full_utt=True)
    aligner.end_utt()
    pace = speed * STEP / RATE
    spans = [
        Span(
            found.word.partition("(")[0],
            found.start_frame * pace,
            (found.end_frame + 1) * pace,
            bool(np.log(found.ascore + 1e-300) / (found.end_frame + 1 - found.start_frame) > WORST_FIT),
        )
        for found in aligner.seg() or ()
        if found.word[0] not in "<[("
    ]
    return spans if len(spans) == len(words) else []
