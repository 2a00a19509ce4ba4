"""Trains the recogniser, and keeps the best weights so far. Run it again to go on where it stopped."""

import argparse
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from audio.recognition.models import WEIGHTS
from tools.scenes.options import add_corpus_options, corpus_of
from tools.training.curve import LAST_STEP, Curve
from tools.training.development import development_set, figures, number_of
from tools.training.export import export, restore
from tools.training.losses import Listener
from tools.training.network import DEVICE, whispers_encoder
from tools.training.trainer import Trainer

PROGRESS = Path("build/progress")
SECONDS_PER_LEG = 40 * 60  # the most that a machine going down can cost
STEPS_PER_LEG = 2000


def _untrained(is_from_whisper: bool) -> Listener:
    if not is_from_whisper:
        return restore(WEIGHTS.parent)
    listener = Listener()
    listener.network.encoder = whispers_encoder()
    return listener


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.training", description=__doc__)
    add_corpus_options(parser)
    parser.add_argument("--progress", type=Path, default=PROGRESS, help="for the best weights and the learning curve")
    parser.add_argument("--steps", type=int, default=LAST_STEP, help="the step at which training ends")
    parser.add_argument("--minutes", type=float, default=float("inf"), help="score and stop after so long")
    parser.add_argument("--from-whisper", action="store_true", help="begin without the shipped network")
    parser.add_argument("--scale", type=int, default=1, help="multiplies the batches' size, for a graphics card")
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args(arguments)
    stop_at = time.monotonic() + 60 * options.minutes
    torch.set_num_threads(options.threads)
    torch.manual_seed(options.seed)
    development = development_set(corpus_of(parser, options, held_out=True))
    options.progress.mkdir(parents=True, exist_ok=True)
    curve = Curve(options.progress / "curve.tsv")
    start = restore(options.progress) if curve.best_step else _untrained(options.from_whisper)
    start.to(DEVICE)
    if not curve.is_of(number_of(development)):
        curve.add(curve.best_step, figures(start, development))
    trainer = Trainer(start, curve.best_step, options.steps, options.work / "checkpoint.pt", options.scale)
    # Rooms and synthetic speech that have to be made again might as well be new ones.
    corpus = replace(corpus_of(parser, options, held_out=False), seed=options.seed + curve.best_step)
    leg_ends_at = time.monotonic() + SECONDS_PER_LEG
    for step in () if curve.is_finished(options.steps) else trainer.steps(corpus):
        is_late = time.monotonic() > stop_at
        if is_late or time.monotonic() > leg_ends_at or step % STEPS_PER_LEG == 0 or step == options.steps:
            trainer.save()
            curve.add(step, found := figures(trainer.averaged, development))
            print(f"development at {step}:", ", ".join(f"{name} {found[name]:.3f}" for name in found), flush=True)
            if curve.best_step == step:
                export(trainer.averaged, options.progress)
            curve.save()
            leg_ends_at = time.monotonic() + SECONDS_PER_LEG
            if is_late or curve.is_finished(options.steps):
                break
    state = "finished" if curve.is_finished(options.steps) else "not finished"
    print(f"Training is {state}. The best weights are those of step {curve.best_step}.")


if __name__ == "__main__":
    main()
