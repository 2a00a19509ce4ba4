"""Fits the referee and the ears to the shipped recogniser. Run it after a change to any of the three."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from audio.recognition.models import ModelError, whisper_path
from audio.recognition.phones import PhoneRecogniser
from audio.recognition.spotting import Spotter
from audio.recognition.whisper import Whisper
from grammars.words import pronunciations
from host.referee.calibration import FITTED
from host.referee.takes import TakeMaker
from host.storage.paths import models_dir
from tools.calibration import ears, referee
from tools.calibration.utterances import Scriptwriter
from tools.scenes.options import add_corpus_options, corpus_of


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.calibration", description=__doc__)
    add_corpus_options(parser)
    parser.add_argument("--fitted", type=Path, default=FITTED, help="where the numbers go (default: in the package)")
    options = parser.parse_args(arguments)
    corpus = corpus_of(parser, options, held_out=True)
    try:
        whisper, recogniser = Whisper(whisper_path(models_dir())), PhoneRecogniser()
    except ModelError as error:
        parser.error(str(error))
    trials = list(referee.trials(corpus, TakeMaker(recogniser, whisper)))
    cases = referee.fit(trials)
    print(*referee.curves(trials, cases), sep="\n", flush=True)
    trier = ears.Trier(whisper, Spotter(pronunciations, recogniser))
    fitted = ears.calibrate(Scriptwriter(corpus, draw=2), trier, corpus.size)
    numbers = {"referee": {case: asdict(one) for case, one in cases.items()}, "ears": asdict(fitted)}
    options.fitted.write_text(json.dumps(numbers, indent=1) + "\n")


if __name__ == "__main__":
    main()
