"""Real people: single words as they are, and words and phrases cut from read speech."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
import torch

from tools.training.clips import RATE, Clip, Samples, is_held_out_speaker, make_clip
from tools.training.network import quick_arithmetic

ALIGNER = "facebook/wav2vec2-base-960h"
ALIGNER_HOP = 320


def _read(folder: Path) -> Iterator[tuple[str, str, Samples]]:
    for path in sorted(folder.glob("*__*.opus")):
        text, speaker = path.stem.split("__")
        yield text, speaker, soundfile.read(path, dtype="float32")[0]


def single_words(voices: Path) -> Iterator[Clip]:
    for word, speaker, samples in _read(voices / "training"):
        yield make_clip(word, speaker, speaker.split("-")[0], samples)


def noises(voices: Path) -> Iterator[Samples]:
    for _, _, samples in _read(voices / "noise"):
        yield samples


def read_speech(voices: Path, *, held_out: bool) -> Iterator[Clip]:
    """Every longer word of the read speech, and runs of words up to about two seconds."""
    from transformers import Wav2Vec2CTCTokenizer, Wav2Vec2ForCTC  # slow to import

    letters = {index: letter for letter, index in Wav2Vec2CTCTokenizer.from_pretrained(ALIGNER).get_vocab().items()}
    aligner = Wav2Vec2ForCTC.from_pretrained(ALIGNER).eval()
    for _, speaker, samples in _read(voices / "talk"):
        if is_held_out_speaker(speaker) != held_out:
            continue
        with torch.inference_mode(), quick_arithmetic():
            # Whole seconds, so that the convolutions are compiled for few shapes.
            padded = np.pad((samples - samples.mean()) / samples.std(), (0, -len(samples) % RATE))
            best = aligner(torch.from_numpy(padded)[None]).logits[0].argmax(-1).tolist()
        words = _word_spans([letters[index] for index in best], len(samples))
        for index, (word, start, end) in enumerate(words):
            if len(word) >= 3 and end - start > 0.24 * RATE:
                yield make_clip(word, speaker, "ls", _faded(samples[start:end]))
            run = [span for span in words[index:] if span[2] - start < (1.0 + index % 4 * 0.35) * RATE]
            if len(run) > 1:
                yield make_clip(" ".join(span[0] for span in run), speaker, "ls", _faded(samples[start : run[-1][2]]))


def _word_spans(frames: list[str], length: int) -> list[tuple[str, int, int]]:
    """Words with their first and last sample, from the aligner's letter for each frame."""
    found: list[tuple[str, int, int]] = []
    word, first, last = "", 0, 0
    for frame, (before, letter) in enumerate(zip(["|", *frames], [*frames, "|"], strict=True)):
        if letter == "|" and word:
            found.append((word.lower(), first, last))
            word = ""
        elif len(letter) == 1 and letter != "|":
            first, last = first if word else frame, frame
            word += letter if letter != before else ""
    # A letter is marked a little after its sound begins, and a last sound rings on after its mark.
    starts = [max(first - 2, 0) for _, first, _ in found]
    ends = [min(last + 9, following + 1) for (_, _, last), following in zip(found, [*starts[1:], length], strict=True)]
    return [
        (word, start * ALIGNER_HOP, min(end * ALIGNER_HOP, length))
        for (word, _, _), start, end in zip(found, starts, ends, strict=True)
    ]


def _faded(samples: Samples) -> Samples:
    edge = np.minimum(np.arange(len(samples)), np.arange(len(samples))[::-1])
    return (samples * np.minimum(edge / 200, 1)).astype(np.float32)
