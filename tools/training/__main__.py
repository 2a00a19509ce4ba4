"""Makes the clips, trains, writes the weights and fits the thresholds. Run it again to go on where it stopped."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np
import torch

from audio.models import ModelError, whisper_path
from audio.phones import WEIGHTS, PhoneRecogniser
from audio.spotting import Spotter
from audio.whisper import Whisper
from grammars.words import pronunciations
from host.referee.calibration import FITTED
from host.referee.takes import TakeMaker
from host.storage.paths import models_dir
from tools.training import calibrate_ears, calibrate_referee
from tools.training.corpus import Corpus
from tools.training.export import blended, export, restore
from tools.training.trainer import load_network, train
from tools.training.utterances import Scriptwriter

STEPS, SEED, KEPT_FROM_START = 1400, 3, 0.25
VOICES = ("training", "noise")
CORPORA = ("LibriSpeech", "speechocean762", "common-voice", "an4")


def _options(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.training", description=__doc__)
    parser.add_argument("voices", type=Path, help="a folder with training/ and noise/; nothing else in it is read")
    parser.add_argument("corpora", type=Path, help="a folder of public corpora, laid out as docs/training.md says")
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="for clips and checkpoints (3 GB)")
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--size", type=float, default=1.0, help="scales the rooms, synthetic clips and trials")
    parser.add_argument("--start", type=Path, metavar="ONNX", help="train these weights further (default: Whisper's)")
    parser.add_argument("--from-shipped", dest="start", action="store_const", const=WEIGHTS, help="or the shipped")
    parser.add_argument("--weights", type=Path, default=WEIGHTS, help="where the weights go (default: in the package)")
    parser.add_argument("--fitted", type=Path, default=FITTED, help="where the thresholds go (default: likewise)")
    parser.add_argument("--calibrate-only", action="store_true", help="keep the weights; after a change to the ears")
    options = parser.parse_args(arguments)
    for folder in VOICES:
        if not any((options.voices / folder).glob("*.opus")):
            parser.error(f"{options.voices / folder} has no recordings named WORD__SPEAKER.opus")
    for folder in CORPORA:
        if not (options.corpora / folder).is_dir():
            parser.error(f"there is no folder {options.corpora / folder}; docs/training.md says where to get it")
    try:
        options.whisper = whisper_path(models_dir())
    except ModelError as error:
        parser.error(str(error))
    return options


def _train(corpus: Corpus, steps: int, start: Path | None, weights: Path) -> None:
    checkpoint, first = corpus.work / "checkpoint.pt", corpus.work / "start.onnx"
    if start and not first.exists():
        first.write_bytes(start.read_bytes())  # the export may replace it
    theatre = partial(corpus.theatre, corpus.cast())
    theatre(np.random.default_rng(0))  # everything is loaded once, and not by each process that renders
    train(theatre, checkpoint, steps, corpus.seed, restore(first) if start else None)
    network = load_network(checkpoint)
    export(blended(network, restore(first), KEPT_FROM_START) if start else network, weights)


def _calibrate(corpus: Corpus, weights: Path, whisper: Whisper, fitted: Path) -> None:
    recogniser = PhoneRecogniser(weights)
    trials = list(calibrate_referee.trials(corpus, TakeMaker(recogniser, whisper)))
    referee = calibrate_referee.fit(trials)
    print(*calibrate_referee.curves(trials, referee), sep="\n", flush=True)
    trier = calibrate_ears.Trier(whisper, Spotter(pronunciations, recogniser))
    ears = calibrate_ears.calibrate(Scriptwriter(corpus, draw=2), trier, corpus.size)
    numbers = {"referee": {case: asdict(one) for case, one in referee.items()}, "ears": asdict(ears)}
    fitted.write_text(json.dumps(numbers, indent=1) + "\n")


def main(arguments: Sequence[str] | None = None) -> None:
    options = _options(arguments)
    torch.set_num_threads(options.threads)
    options.work.mkdir(parents=True, exist_ok=True)
    corpus = partial(Corpus, options.voices, options.corpora, options.work, options.seed, size=options.size)
    if not options.calibrate_only:
        _train(corpus(), options.steps, options.start, options.weights)
    _calibrate(corpus(held_out=True), options.weights, Whisper(options.whisper), options.fitted)


if __name__ == "__main__":
    main()
