"""Answers, cards, replies and commands, read out by Kokoro's many voices. The corpora's people say few of them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import soxr
from huggingface_hub import hf_hub_download

from audio.recognition.runtime import Graph
from audio.samples import RATE, Samples
from grammars.deck import builtin_deck
from grammars.language import MOMENTS, load
from grammars.understand import phrases
from grammars.words import all_pronunciations
from grammars.words.text import FUNCTION_WORDS
from host.ears.cards import Cards
from tools.scenes.clips import Clip, is_held_out, make_clip
from tools.scenes.recordings import Recording, make_recording
from tools.scenes.script import JOINER, everyday_words, with_few_commas
from tools.scenes.sentences import words_of
from tools.scenes.synthesis import as_recording

MODEL, MODEL_RATE = "onnx-community/Kokoro-82M-v1.0-ONNX", 24_000
WORDS_A_LIST, REPLIES_A_LIST, SENTENCES_A_LIST, VOICES_A_WORD = 14, 8, 4, 3
LISTED = 8000  # of the likeliest answers
ENGLISH = {"a": "en-us", "b": "en-gb-x-rp"}  # by the first letter of a voice's name; the others have foreign accents


def word_lists(folder: Path, count: int, rng: np.random.Generator, *, held_out: bool) -> Iterator[Recording]:
    """`count` words in all. `folder` holds the voices; without any there are no lists."""
    voices = _voices(folder, held_out=held_out)
    if held_out:
        said = likely_cards(max(count, WORDS_A_LIST), rng)
    else:
        chosen = _words(max(count // VOICES_A_WORD, WORDS_A_LIST), rng)
        said = [word for _ in range(VOICES_A_WORD) for word in rng.permutation(chosen).tolist()]
    for first in range(0, len(said) - WORDS_A_LIST + 1 if voices else 0, WORDS_A_LIST):
        words = said[first : first + WORDS_A_LIST]
        text = " ".join(word.capitalize() + rng.choice(list("....!!?")) for word in words[:-1])
        yield from _read(f"{text} {JOINER.capitalize()} {words[-1]}.", voices, rng.uniform(0.75, 1), rng)


def short_replies(folder: Path, count: int, rng: np.random.Generator) -> Iterator[Clip]:
    """About `count` things that are said with no wake word: cries at a verdict, and the moments' own phrases."""
    voices, cries = _voices(folder, held_out=False), load("addressing")["cries"]
    kinds = cries["match"] + cries["miss"] + cries["either"], [one for at in MOMENTS for one in phrases(at, woke=False)]
    known = [list(filter(_is_known, kind)) for kind in kinds]
    for _ in range(count // REPLIES_A_LIST if voices else 0):
        said = [str(rng.choice(known[turn % 2])) for turn in rng.permutation(REPLIES_A_LIST)]
        for reply, recording in _one_by_one(said, ".!!", voices, rng):
            if all(span.fits for span in recording.spans):
                yield make_clip(reply, recording.speaker, "listed", recording.excerpt(0, len(recording.spans) - 1))


def read_sentences(folder: Path, texts: Iterable[str], rng: np.random.Generator) -> Iterator[Recording]:
    voices = _voices(folder, held_out=False)
    known = list(filter(_is_known, texts)) if voices else []
    for first in range(0, len(known), SENTENCES_A_LIST):
        yield from (one for _, one in _one_by_one(known[first : first + SENTENCES_A_LIST], "..?!", voices, rng))


def some_cards(recording: Recording, count: int, rng: np.random.Generator) -> tuple[Samples, str]:
    """A run of a list's words, and its text. A list's words are parted by their tune, even where no pause is."""
    words = [span.word for span in recording.spans]
    is_end = rng.random() < 0.4  # which has the joiner
    last = len(words) - 1 if is_end else int(rng.integers(count - 1, len(words) - 2))
    first = last - count + 1 - is_end
    return recording.excerpt(first, last), with_few_commas(", ".join(words[first : last + 1]))


def likely_cards(count: int, rng: np.random.Generator) -> list[str]:
    """Cards of one word, each as often as a box is thought to hold it.

    Trials with flatter chances would teach the ears to put too little trust in what they know of cards.
    """
    cards, chances = _card_chances()
    return list(rng.choice(cards, count, p=chances).tolist())


@cache
def _card_chances() -> tuple[list[str], np.ndarray]:
    likely = Cards(builtin_deck().cards).likely
    cards = [card for card in likely if card.isalpha() and _is_known(card) and card not in FUNCTION_WORDS]
    chances = np.array([likely[card] for card in cards])
    return cards, chances / chances.sum()


def _voices(folder: Path, *, held_out: bool) -> list[Path]:
    voices = [path for path in sorted(folder.glob("*.bin")) if is_held_out(path.stem, 6) == held_out]
    return voices + [path for path in voices if path.name[0] in ENGLISH] * 2


def _is_known(text: str) -> bool:
    return set(words_of(text)) <= all_pronunciations().keys()


def _words(count: int, rng: np.random.Generator) -> list[str]:
    """Of the deck's cards and the everyday words, the likelier the more often."""
    cards = [word for card in builtin_deck().cards for word in card.lower().split()]
    known = [word for word in dict.fromkeys([*cards, *everyday_words(LISTED)]) if word in all_pronunciations()]
    known = [word for word in known if word not in FUNCTION_WORDS]
    chances = 1 / (np.arange(len(known)) + 3 * len(cards))
    return list(rng.choice(known, count, p=chances / chances.sum()).tolist())


def _one_by_one(
    texts: Sequence[str], endings: str, voices: Sequence[Path], rng: np.random.Generator
) -> Iterator[tuple[str, Recording]]:
    """They are said in one breath and then cut apart, since Kokoro garbles a short text."""
    text = " ".join(one.capitalize() + rng.choice(list(endings)) for one in texts)
    edges = [0, *accumulate(len(words_of(one)) for one in texts)]
    for whole in _read(text, voices, rng.uniform(0.8, 1.15), rng):
        for one, (first, end) in zip(texts, pairwise(edges), strict=True):
            cut = make_recording(whole.speaker, "listed", whole.stored.astype(np.float32), whole.spans[first:end])
            yield one, replace(cut, parted=[*accumulate(len(words_of(clause)) for clause in one.split(","))])


def _read(text: str, voices: Sequence[Path], speed: float, rng: np.random.Generator) -> Iterator[Recording]:
    voice, other = (voices[at] for at in rng.integers(len(voices), size=2))
    return as_recording(voice.stem, "listed", text, _say(text, voice, other, speed, rng), rng)


def _say(text: str, voice: Path, other: Path, speed: float, rng: np.random.Generator) -> Samples:
    """In a voice that has some of another's timbre and some of its tune."""
    graph, numbers, phonemizer = _kokoro()
    sentences: Sequence[list[str]] = phonemizer.phonemize(ENGLISH.get(voice.name[0], "en-us"), text)
    sounds = [numbers[sound] for sound in f"${' '.join(map(''.join, sentences))}$" if sound in numbers]
    # A voice has a style for each length of text.
    own, borrowed = (np.fromfile(one, np.float32).reshape(-1, 256)[len(sounds) - 3] for one in (voice, other))
    style = own + rng.uniform(-0.25, 0.5, 2).astype(np.float32).repeat(128) * (borrowed - own)
    said = graph(input_ids=np.array([sounds]), style=style[None], speed=np.array([speed], np.float32))
    return np.asarray(soxr.resample(said["waveform"].ravel(), MODEL_RATE, RATE), np.float32)


@cache
def _kokoro() -> tuple[Graph, dict[str, int], Any]:
    from piper.phonemize_espeak import EspeakPhonemizer

    model, tokenizer = (hf_hub_download(MODEL, name) for name in ("onnx/model.onnx", "tokenizer.json"))
    return Graph(Path(model)), json.loads(Path(tokenizer).read_bytes())["model"]["vocab"], EspeakPhonemizer()
