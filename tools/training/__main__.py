"""Makes the clips, trains, writes the weights and calibrates the referee. Run it again to go on where it stopped."""

import argparse
from pathlib import Path

import torch

from audio.phones import WEIGHTS
from host.referee.calibration import FITTED
from tools.training import calibrate, corpus
from tools.training.export import export, restore
from tools.training.trainer import train

STEPS = 8400


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.training", description=__doc__)
    parser.add_argument("voices", type=Path, help="a folder with training/, talk/ and noise/; nothing else is read")
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="for clips and checkpoints (3 GB)")
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--from-shipped", action="store_true", help="train the shipped weights further")
    parser.add_argument("--calibrate-only", action="store_true", help="keep the weights; for a change to the referee")
    options = parser.parse_args()
    for folder in ("training", "talk", "noise"):
        if not any((options.voices / folder).glob("*__*.opus")):
            parser.error(f"{options.voices / folder} has no recordings named WORD__SPEAKER.opus")
    torch.set_num_threads(options.threads)
    work, seed = options.work, options.seed
    work.mkdir(parents=True, exist_ok=True)
    if not options.calibrate_only:
        theatre = corpus.for_training(options.voices, work, seed).theatre
        train(theatre, work / "checkpoint.pt", options.steps, seed, restore(WEIGHTS) if options.from_shipped else None)
        export(work / "checkpoint.pt", WEIGHTS)
    held_out = corpus.for_calibration(options.voices, work, seed)
    calibrate.fit(list(calibrate.trials(held_out, work, WEIGHTS, seed)), FITTED)


if __name__ == "__main__":
    main()
