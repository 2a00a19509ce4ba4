"""Whole sentences by one voice, and the words and runs of words that can be cut from them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from audio.files import read_sound
from audio.samples import RATE, Samples
from tools.scenes.clips import Clip, is_held_out, levelled, make_clip
from tools.scenes.sentences import Sentence, Span

SHORTEST_WORD, LONGEST_WORD, LONGEST_RUN = 0.25, 1.2, 1.6
PAUSE, COMMA = 0.08, 0.15  # seconds
AROUND = 0.1  # seconds that are kept before the first word and after the last


@dataclass(frozen=True)
class Recording:
    speaker: str
    collection: str
    stored: NDArray[np.float16]
    spans: Sequence[Span]
    parted: Sequence[int] = ()  # words that the tune sets off from the one before, as a pause would

    @property
    def held_out(self) -> bool:
        return is_held_out(self.speaker, 6)

    @property
    def seconds(self) -> float:
        return self.spans[-1].end - self.spans[0].start

    def pause_before(self, index: int) -> float:
        return self.spans[index].start - self.spans[index - 1].end if 0 < index < len(self.spans) else 1.0

    def text(self, first: int, last: int) -> str:
        """With a comma for each pause."""
        words = [
            ", " * (self.pause_before(at) >= COMMA or at in self.parted) + self.spans[at].word
            for at in range(first + 1, last + 1)
        ]
        return " ".join([self.spans[first].word, *words]).replace(" ,", ",")

    def excerpt(self, first: int, last: int) -> Samples:
        """A word that borders on a pause keeps its breath and its ring; one that borders on a word fades quickly."""
        lead = 0.04 if self.pause_before(first) >= PAUSE else 0.012
        tail = 0.07 if self.pause_before(last + 1) >= PAUSE else 0.025
        start, end = self.spans[first].start - lead, self.spans[last].end + tail
        piece = self.stored[max(round(start * RATE), 0) : round(end * RATE)].astype(np.float32)
        place = np.arange(len(piece), dtype=np.float32)
        faded: Samples = piece * np.minimum(place / (0.025 * RATE), 1) * np.minimum(place[::-1] / (0.05 * RATE), 1)
        return faded

    def clips(self) -> Iterator[Clip]:
        for first, last in self._worth_cutting():
            if (samples := self.excerpt(first, last)).any():
                yield make_clip(self.text(first, last).replace(",", ""), self.speaker, self.collection, samples)

    def _worth_cutting(self) -> Iterator[tuple[int, int]]:
        for first, span in enumerate(self.spans):
            if span.fits and SHORTEST_WORD <= span.end - span.start <= LONGEST_WORD:
                yield first, first
            if first % 32 == 0:
                run = [later for later in self.spans[first:] if later.end - span.start < LONGEST_RUN - first % 3 * 0.3]
                if len(run) > 1 and all(one.fits for one in run):
                    yield first, first + len(run) - 1


def make_recording(speaker: str, collection: str, samples: Samples, spans: Sequence[Span]) -> Recording:
    skipped = max(spans[0].start - AROUND, 0)
    spoken = samples[round(skipped * RATE) : round((spans[-1].end + AROUND) * RATE)]
    moved = [Span(span.word, span.start - skipped, span.end - skipped, span.fits) for span in spans]
    return Recording(speaker, collection, levelled(spoken).astype(np.float16), moved)


def recorded(sentences: Iterable[Sentence], times: Mapping[str, Sequence[Span]]) -> Iterator[Recording]:
    for sentence in sentences:
        if spans := times.get(sentence.path.stem):
            yield make_recording(sentence.speaker, sentence.collection, read_sound(sentence.path)[:, 0], spans)
