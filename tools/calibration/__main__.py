"""Fits the referee and the ears to the shipped recogniser. Run it after a change to any of the three."""

import argparse
import json
import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch

from audio.recognition.decoder import Decoder
from audio.recognition.encoder import Encoder
from audio.recognition.models import ModelError, decoder_path
from audio.recognition.spotting import Spotter
from grammars.words import pronunciations
from host.referee.calibration import FITTED
from host.referee.takes import TakeMaker
from host.storage.paths import models_dir
from tools.calibration import ears, referee
from tools.calibration.trials import Place, Trial, Trier
from tools.calibration.utterances import Scriptwriter
from tools.scenes.corpus import Corpus
from tools.scenes.options import add_corpus_options, corpus_of

DRAWS = 2, 3  # of the ears' trials; with one, the weights differ too much from draw to draw


def _fit_referee(corpus: Corpus, decoder: Path) -> dict[str, object]:
    trials = list(referee.trials(corpus, TakeMaker(Encoder(), Decoder(decoder))))
    cases = referee.fit(trials)
    print(*referee.curves(trials, cases), sep="\n", flush=True)
    return {case: asdict(one) for case, one in cases.items()}


def _try_ears(corpus: Corpus, decoder: Path, draw: int) -> tuple[list[Trial], list[Place]]:
    return Trier(Decoder(decoder), Spotter(pronunciations)).tried(Scriptwriter(corpus, draw), corpus.size)


def _fit_ears(draws: Sequence[tuple[list[Trial], list[Place]]]) -> dict[str, object]:
    trials, places = [one for tried, _ in draws for one in tried], [one for _, found in draws for one in found]
    fitted = ears.fit(trials, places)
    print(*ears.outcomes(trials, fitted.text), *ears.calls_believed(places, fitted), sep="\n", flush=True)
    return asdict(fitted)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.calibration", description=__doc__)
    add_corpus_options(parser)
    parser.add_argument("--fitted", type=Path, default=FITTED, help="where the numbers go (default: in the package)")
    parser.add_argument("--only", choices=("ears", "referee"), help="keep the other's numbers as they are")
    options = parser.parse_args(arguments)
    corpus = corpus_of(parser, options, held_out=True)
    try:
        decoder = decoder_path(models_dir())
    except ModelError as error:
        parser.error(str(error))
    torch.set_num_threads(1)  # each job has one core, and a pool of threads would not survive the fork
    corpus.theatre(corpus.cast(), np.random.default_rng())  # makes what all jobs read, before they could race for it
    numbers = json.loads(FITTED.read_text())
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as cores:
        draws = [cores.submit(_try_ears, replace(corpus), decoder, draw) for draw in DRAWS if options.only != "referee"]
        if options.only != "ears":
            numbers["referee"] = cores.submit(_fit_referee, replace(corpus), decoder).result()
        if draws:
            numbers["ears"] = _fit_ears([draw.result() for draw in draws])
    options.fitted.write_text(json.dumps(numbers, indent=1, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
