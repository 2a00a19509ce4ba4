"""Writes the tables of word times: Parakeet supplies any missing text, and PocketSphinx finds each word in the sound.

It takes hours, so the tables are kept in the repository. Run it only to add a corpus.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from audio.files import SoundFileError, read_sound
from audio.samples import RATE, Samples
from tools.scenes.aligning import align
from tools.scenes.sentences import READERS, WORD_TIMES, Sentence, Span, read_word_times, write_word_times

TEACHER = "nvidia/parakeet-ctc-0.6b"
LEAST_SURE = 0.93  # the teacher's mean probability of its pieces of words; below it the label is too often wrong
BATCH_SECONDS = 60
SAVED_EVERY = 200  # recordings, so that a run that is stopped can go on


def transcribed(sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    """Those of which the teacher is sure."""
    import torch
    from transformers import AutoModelForCTC, AutoProcessor

    from tools.training.network import DEVICE, QUICK_TYPE

    processor = AutoProcessor.from_pretrained(TEACHER)  # type: ignore[no-untyped-call,unused-ignore]
    model = AutoModelForCTC.from_pretrained(TEACHER, dtype=QUICK_TYPE).to(DEVICE).eval()
    by_length: dict[int, list[tuple[Sentence, Samples]]] = defaultdict(list)
    for sentence, samples in _with_sound(sentences):
        part = _spoken_part(samples)
        by_length[len(part)].append((sentence, part))
    for length, alike in by_length.items():
        for first in range(0, len(alike), size := BATCH_SECONDS * RATE // length):
            batch, parts = zip(*alike[first : first + size], strict=True)
            inputs = processor(list(parts), sampling_rate=RATE, return_tensors="pt").to(DEVICE, QUICK_TYPE)
            with torch.inference_mode():
                logits = model(**inputs).logits.cpu()
            for sentence, chances, pieces in zip(batch, *logits.float().softmax(2).max(2), strict=True):
                if chances[pieces != model.config.pad_token_id].mean() >= LEAST_SURE:
                    yield replace(sentence, text=processor.batch_decode(pieces[None])[0])


def _with_sound(sentences: Iterable[Sentence]) -> Iterator[tuple[Sentence, Samples]]:
    for sentence in sentences:
        with suppress(SoundFileError):  # a few of Common Voice's files are empty
            yield sentence, read_sound(sentence.path)[:, 0]


def _spoken_part(samples: Samples) -> Samples:
    """In whole seconds, so that few matrix kernels are compiled."""
    loud = np.flatnonzero(np.abs(samples) >= 0.04 * np.abs(samples).max())
    part = samples[max(loud[0] - RATE // 4, 0) : loud[-1] + RATE // 4]
    return np.pad(part, (0, -len(part) % RATE))


def aligned(sentences: Iterable[Sentence]) -> Iterator[tuple[str, list[Span]]]:
    for sentence, samples in _with_sound(sentences):
        if spans := align(sentence.text, samples, is_child=sentence.collection == "child"):
            yield sentence.path.stem, spans


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.scenes.labelling", description=__doc__)
    parser.add_argument("voices", type=Path)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("names", nargs="+", choices=READERS)
    parser.add_argument("--out", type=Path, default=WORD_TIMES)
    options = parser.parse_args(arguments)
    options.out.mkdir(exist_ok=True)
    for name in options.names:
        table, sentences = options.out / f"{name}.tsv.xz", list(READERS[name](options.voices, options.corpora))
        found = read_word_times(table) if table.exists() else {}
        new = [sentence for sentence in sentences if sentence.path.stem not in found]
        for done, (stem, spans) in enumerate(aligned(new if all(one.text for one in new) else transcribed(new)), 1):
            found[stem] = spans
            if done % SAVED_EVERY == 0:
                write_word_times(table, found)
        write_word_times(table, found)
        print(f"{name}: {len(found)} of {len(sentences)} recordings", flush=True)


if __name__ == "__main__":
    main()
