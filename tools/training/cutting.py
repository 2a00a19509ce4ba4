"""Cuts words and short runs of words out of read sentences, at the times that PocketSphinx aligns them to."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pocketsphinx
import soxr

from audio.files import read_sound
from tools.training.clips import RATE, Clip, Samples, make_clip
from tools.training.sentences import Sentence

STEP = RATE // 100  # the aligner's frame
SHORTEST_WORD, LONGEST_WORD, LONGEST_RUN = 0.25, 1.2, 1.6
PAUSE = 0.08
CHILD_SPEED = 0.85  # the aligner knows only adults, whom a slowed child resembles
WORST_FIT = -0.0036  # of a word's frames, on average; below it the word was misread or misplaced


@dataclass(frozen=True)
class _Span:
    word: str
    start: float
    end: float
    fits: bool


def cut(sentences: Iterable[Sentence]) -> Iterator[Clip]:
    aligner = pocketsphinx.Decoder(lm=None, bestpath=False, topn=2, beam=1e-36, wbeam=1e-24, loglevel="FATAL")
    for sentence in sentences:
        words = re.findall(r"[\w']+", sentence.text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))
        if not all(map(aligner.lookup_word, words)):
            continue
        samples = read_sound(sentence.path)[:, 0]
        spans = _aligned(aligner, words, samples, CHILD_SPEED if sentence.collection == "child" else 1.0)
        for first, last in _worth_cutting(spans):
            text = " ".join(span.word for span in spans[first : last + 1])
            yield make_clip(text, sentence.speaker, sentence.collection, _excerpt(samples, spans, first, last))


def _aligned(aligner: pocketsphinx.Decoder, words: list[str], samples: Samples, speed: float) -> list[_Span]:
    heard = soxr.resample(samples, RATE * speed, RATE)
    aligner.set_align_text(" ".join(words))
    aligner.start_utt()
    aligner.process_raw((heard * (20_000 / np.abs(heard).max(initial=1e-6))).astype(np.int16).tobytes(), full_utt=True)
    aligner.end_utt()
    pace = speed * STEP / RATE
    spans = [
        _Span(
            found.word.partition("(")[0],
            found.start_frame * pace,
            (found.end_frame + 1) * pace,
            np.log(found.ascore + 1e-300) / (found.end_frame + 1 - found.start_frame) > WORST_FIT,
        )
        for found in aligner.seg() or ()
        if found.word[0] not in "<[("
    ]
    return spans if len(spans) == len(words) else []


def _worth_cutting(spans: list[_Span]) -> Iterator[tuple[int, int]]:
    for first, span in enumerate(spans):
        if span.fits and SHORTEST_WORD <= span.end - span.start <= LONGEST_WORD:
            yield first, first
        run = [later for later in spans[first:] if later.end - span.start < LONGEST_RUN - first % 3 * 0.3]
        if first % 8 == 0 and len(run) > 1 and all(one.fits for one in run):
            yield first, first + len(run) - 1


def _excerpt(samples: Samples, spans: list[_Span], first: int, last: int) -> Samples:
    """A word that borders on a pause keeps its breath and its ring; one that borders on a word fades quickly."""
    before = spans[first].start - (spans[first - 1].end if first else -1)
    after = spans[last + 1].start - spans[last].end if last + 1 < len(spans) else 1
    lead, tail = 0.04 if before >= PAUSE else 0.012, 0.07 if after >= PAUSE else 0.025
    piece = samples[max(round((spans[first].start - lead) * RATE), 0) : round((spans[last].end + tail) * RATE)]
    place = np.arange(len(piece), dtype=np.float32)
    faded: Samples = piece * np.minimum(place / (0.025 * RATE), 1) * np.minimum(place[::-1] / (0.05 * RATE), 1)
    return faded
