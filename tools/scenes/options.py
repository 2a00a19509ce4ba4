"""The command-line options that say where the recordings are."""

import argparse
from pathlib import Path

from tools.scenes.corpus import Corpus
from tools.scenes.sentences import WORD_TIMES

VOICES = ("training", "noise")
CORPORA = ("LibriSpeech", "speechocean762", "common-voice", "an4")


def add_corpus_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("voices", type=Path, help="a folder with training/, talk/ and noise/; nothing else is read")
    parser.add_argument("corpora", type=Path, help="the folder that `python -m tools.scenes.gather` filled")
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="for what is made once (7 GB)")
    parser.add_argument("--word-times", type=Path, default=WORD_TIMES, help="the tables of `tools.scenes.labelling`")
    parser.add_argument("--seed", type=int, default=3)
    parser.add_argument("--size", type=float, default=1.0, help="scales the rooms, synthetic speech and trials")


def corpus_of(parser: argparse.ArgumentParser, options: argparse.Namespace, *, held_out: bool) -> Corpus:
    for folder in VOICES:
        if not any((options.voices / folder).glob("*.opus")):
            parser.error(f"{options.voices / folder} has no recordings named WORD__SPEAKER.opus")
    for folder in CORPORA:
        if not (options.corpora / folder).is_dir():
            parser.error(f"there is no folder {options.corpora / folder}; run: python -m tools.scenes.gather")
    options.work.mkdir(parents=True, exist_ok=True)
    return Corpus(
        options.voices, options.corpora, options.work, options.seed, held_out, options.size, options.word_times
    )
