"""Makes real people say new sentences, by joining words that they said in others."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from audio.samples import RATE, Samples
from tools.scenes.recordings import Recording

Place = tuple[Recording, int]

OVERLAP = int(0.037 * RATE)  # the fades of two excerpts
CONSIDERED = 12  # places for each word


class Splicer:
    def __init__(self, recordings: Sequence[Recording]) -> None:
        self._places: dict[tuple[str, ...], list[Place]] = defaultdict(list)
        for recording in recordings:
            for at, span in enumerate(recording.spans):
                if span.fits:
                    self._places[(span.word,)].append((recording, at))
                    self._places[span.word, f"by {recording.speaker}"].append((recording, at))
                    if at and recording.spans[at - 1].fits:
                        self._places[recording.spans[at - 1].word, span.word].append((recording, at - 1))

    def say(self, text: str, rng: np.random.Generator) -> Samples | None:
        """With a pause for each comma, or nothing if nobody has said one of its words."""
        sound, last = np.zeros(OVERLAP, np.float32), None
        for clause in text.split(", "):
            words = clause.split()
            while words:
                if not (found := self._best(words, last, rng)):
                    return None
                last, first, count = found
                piece = last.excerpt(first, first + count - 1)
                sound = np.concatenate([sound[:-OVERLAP], sound[-OVERLAP:] + piece[:OVERLAP], piece[OVERLAP:]])
                del words[:count]
            sound = np.pad(sound, (0, int(rng.uniform(0.18, 0.4) * RATE)))
        return np.trim_zeros(sound)

    def _best(
        self, words: Sequence[str], last: Recording | None, rng: np.random.Generator
    ) -> tuple[Recording, int, int] | None:
        """The longest run of these words, in as nearly the same voice as can be had."""
        keys = [tuple(words[:1]), tuple(words[:2]), (words[0], f"by {last and last.speaker}")]
        listed = [places for key in keys if (places := self._places.get(key))]
        options = []
        for recording, first in (places[at] for places in listed for at in rng.integers(len(places), size=CONSIDERED)):
            spans, count = recording.spans[first : first + len(words)], 1
            while (
                count < len(spans) and spans[count].word == words[count] and not recording.pause_before(first + count)
            ):
                count += 1
            likeness = (last.speaker == recording.speaker) + (last.collection == recording.collection) if last else 0
            pace = (spans[count - 1].end - spans[0].start) / len("".join(words[:count]))  # a clipped word is slurred
            merit = count + 0.6 * likeness - 3 * (recording.collection == "synthetic") + min(pace / 0.07, 1) * 1.5
            options.append((merit + rng.random(), (recording, first, count)))
        return max(options, key=lambda option: option[0])[1] if options else None
