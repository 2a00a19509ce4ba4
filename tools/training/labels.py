"""What should be heard in each scene of a batch, as arrays from which the losses follow with no loop."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

from audio.recognition.ctc import PHONE_IDS
from audio.recognition.encoder import FRAME, SCENES, VOICES
from audio.recognition.models import TOKENIZER
from audio.recognition.spelling import END_NAME, PROMPTING, read_tokenizer, tokens_of
from grammars.words import zipf
from tools.scenes.casting import Phones
from tools.scenes.director import Scene
from tools.scenes.script import FIRST_NAMES
from tools.scenes.sentences import words_of
from tools.training.network import BASE

Numbers = NDArray[np.int64]

RARE = 3.3  # Zipf frequency
HINTED = 0.3  # of the batches of speech
SLIPS = 0.06  # the share of earlier tokens that are shown wrongly, so that the decoder cannot recite from memory
ORDERS = len(list(itertools.permutations(range(VOICES))))


@dataclass(frozen=True)
class Trials:
    """Each voice of a scene, tried on each of the first streams. With no voice, all streams are tried for silence."""

    streams: Numbers  # counted through all scenes
    phones: Numbers  # [trials, the longest]
    lengths: Numbers
    orders: Numbers  # [scenes, ORDERS, VOICES]: the trials of each way to give the voices a stream; -1 is none


@dataclass(frozen=True)
class Texts:
    shown: Numbers  # [scenes, tokens]
    asked: Numbers  # the places in that, counted through all scenes, at which the next token is scored
    wanted: Numbers
    lengths: list[int]  # how many of those each scene has


@dataclass(frozen=True)
class Labels:
    trials: Trials
    sounds: int  # how many phones are said in all
    kinds: Numbers
    speaking: Numbers | None  # for answers
    texts: Texts | None  # for speech


def labels_of(scenes: Sequence[Scene], length: int, rng: np.random.Generator | None = None) -> Labels:
    """With `rng`, the texts are shown with slips, and now and then with hints."""
    written = [scene.written for scene in scenes if scene.written is not None]
    return Labels(
        _trials([scene.said for scene in scenes]),
        sum(len(voice) for scene in scenes for voice in scene.said),
        np.array([SCENES.index(scene.kind) for scene in scenes]),
        None if written else np.stack([scene.speaking(length // FRAME) for scene in scenes]),
        _texts(written, rng) if written else None,
    )


def _trials(scenes: Sequence[Sequence[Phones]]) -> Trials:
    streams: list[int] = []
    said: list[list[int]] = []
    orders = np.full((len(scenes), ORDERS, VOICES), -1)
    for row, voices in enumerate(scenes):
        count, used = len(voices), len(voices) or VOICES
        ways = list(itertools.permutations(range(count))) if count else [(0,) * VOICES]
        orders[row, :, :used] = len(said) + np.arange(used) * (count or 1) + np.resize(ways, (ORDERS, used))
        for stream, phones in itertools.product(range(used), voices or [()]):
            streams.append(row * VOICES + stream)
            said.append([PHONE_IDS[phone] for phone in phones])
    return Trials(np.array(streams), _padded(said, 1), np.array([*map(len, said)]), orders)


@cache
def _tokenizer() -> Tokenizer:
    return read_tokenizer(Path(hf_hub_download(BASE, TOKENIZER)))


def _texts(written: Sequence[str], rng: np.random.Generator | None) -> Texts:
    tokenizer, is_hinted = _tokenizer(), rng is not None and rng.random() < HINTED
    end, before_hints, *start = (tokenizer.token_to_id(name) or 0 for name in (END_NAME, *PROMPTING))
    targets, shown = [[*tokens_of(text, tokenizer), end] for text in written], []
    for text, (*said, _) in zip(written, targets, strict=True):
        hints = [before_hints, *tokens_of(_hints(text, written, rng), tokenizer)] if rng and is_hinted else []
        slipped = [int(rng.integers(256, 8000)) if rng and rng.random() < SLIPS else token for token in said]
        shown.append([*hints, *start, *slipped])
    padded = _padded(shown, 4)  # few shapes, so few kernels are compiled
    ends = [row * padded.shape[1] + len(tokens) for row, tokens in enumerate(shown)]
    asked = [np.arange(last - len(target), last) for last, target in zip(ends, targets, strict=True)]
    return Texts(padded, np.concatenate(asked), np.concatenate(targets), [*map(len, targets)])


def _hints(text: str, others: Sequence[str], rng: np.random.Generator) -> str:
    """Names and words to expect. Most are not said, so that a hint is believed only where it fits the sound."""

    def is_hinted(word: str) -> bool:
        """Rare words stand in for the names that no list has."""
        return rng.random() < (0.85 if word in FIRST_NAMES else 0.6 if zipf(word) < RARE else 0.03 * (len(word) > 4))

    said = list(filter(is_hinted, words_of(text)))
    elsewhere = (
        word for other in rng.permutation(others) if other != text for word in words_of(other) if is_hinted(word)
    )
    unsaid = [*rng.choice(FIRST_NAMES, rng.integers(1, 4)), *itertools.islice(elsewhere, int(rng.integers(1, 4)))]
    return ", ".join(rng.permutation(list(dict.fromkeys([*said, *unsaid]))))


def _padded(rows: Sequence[Sequence[int]], step: int) -> Numbers:
    width = max(*map(len, rows), 1)
    return np.array([[*row, *[0] * (width + -width % step - len(row))] for row in rows])
