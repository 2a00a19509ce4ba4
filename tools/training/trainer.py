"""The training loop. Each step learns from a batch of answers and a batch of speech."""

import copy
import ctypes
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, IterableDataset

from tools.scenes.corpus import Corpus
from tools.scenes.talking import Talker
from tools.training.batches import ANSWER_WINDOWS, SPEECH_WINDOWS, Batch, batches
from tools.training.losses import SCENES_A_STEP, WEIGHTS, Listener
from tools.training.network import move_towards, whispers_encoder

# The encoder moves slowly: faster, it forgets what Whisper knew.
ENCODER_RATE, HEAD_RATE, ADAPTER_RATE = 8e-5, 4e-4, 2e-4
WARM_UP, FALLING_SHARE = 100, 0.5
# What is scored and shipped is a running mean of the weights, which is about as good as ending the run there.
AVERAGED_STEPS, STEPS_PER_AVERAGING = 500, 5
# Most of the encoder's drift is noise that blurs what Whisper knew, so it is drawn back over about this many steps.
HOMING_STEPS = 5000
STEPS_PER_SAVE = 100


def _keep_freed_memory() -> None:
    """Taking large buffers from the system afresh at every step costs a quarter of its time."""
    trim_threshold, most_maps = -1, -4  # glibc's numbers for these
    ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
    ctypes.CDLL(None).mallopt(most_maps, 0)


class _Rendered(IterableDataset[tuple[Batch, Batch]]):
    """Another process renders ahead."""

    def __init__(self, corpus: Corpus, step: int) -> None:
        self._director, self._stage = corpus.theatre(corpus.cast(), np.random.default_rng([corpus.seed, step]))
        self._talker = Talker(corpus, self._director)

    def __iter__(self) -> Iterator[tuple[Batch, Batch]]:
        answers = batches(self._director.draw, self._stage, ANSWER_WINDOWS)
        return zip(answers, batches(self._talker.draw, self._stage, SPEECH_WINDOWS), strict=True)


class Trainer:
    def __init__(self, start: Listener, step: int, last_step: int, checkpoint: Path) -> None:
        """It goes on from the checkpoint if that has got at least as far as `step`, and otherwise from `start`."""
        self.averaged, self.step = start, step
        self._listener, self._last_step, self._checkpoint = copy.deepcopy(start), last_step, checkpoint
        network, self._home = self._listener.network, whispers_encoder()
        heads = [weight for name, weight in network.named_parameters() if not name.startswith("encoder.")]
        parts = (network.encoder.parameters(), heads, self._listener.decoder.parameters())
        self._optimiser = torch.optim.AdamW(
            [{"params": part} for part in parts], betas=(0.9, 0.98), weight_decay=0.03, fused=True
        )
        self._began = step  # the optimiser needs warming up; `start` is a running mean already, which goes on
        if checkpoint.exists() and (saved := torch.load(checkpoint))["step"] >= step:
            self._listener.load_state_dict(saved["listener"])
            self.averaged.load_state_dict(saved["averaged"])
            self._optimiser.load_state_dict(saved["optimiser"])
            self.step, self._began = saved["step"], saved["began"]

    def steps(self, corpus: Corpus) -> Iterator[int]:
        """Trains to the last step, and gives the number of each step once it is taken."""
        torch.manual_seed(corpus.seed + self.step)
        torch.set_flush_denormal(True)  # they slow every step as training goes on
        _keep_freed_memory()
        rendered = _Rendered(corpus, self.step)
        loader = DataLoader(rendered, None, num_workers=1, prefetch_factor=30, multiprocessing_context="fork")
        began, totals = time.monotonic(), Counter[str]()
        for _, both in zip(range(self.step, self._last_step), loader, strict=False):
            totals.update(self._learn(*both))
            if self.step % STEPS_PER_SAVE == 0 or self.step == self._last_step:
                self.save()
                losses = ", ".join(f"{name} {totals[name] / totals['steps']:.2f}" for name in WEIGHTS)
                print(f"step {self.step}: {losses}, {time.monotonic() - began:.0f} s", flush=True)
                began, totals = time.monotonic(), Counter[str]()
            yield self.step

    def save(self) -> None:
        parts = {"listener": self._listener, "averaged": self.averaged, "optimiser": self._optimiser}
        states = {name: part.state_dict() for name, part in parts.items()}  # type: ignore[attr-defined]
        torch.save(states | {"step": self.step, "began": self._began}, partial := self._checkpoint.with_suffix(".new"))
        partial.replace(self._checkpoint)

    def _learn(self, *both: Batch) -> dict[str, float]:
        self.step += 1
        since, left = self.step - self._began, self._last_step - self.step + 1
        pace = min(since / WARM_UP, 1, left / (FALLING_SHARE * self._last_step))
        for group, rate in zip(self._optimiser.param_groups, (ENCODER_RATE, HEAD_RATE, ADAPTER_RATE), strict=True):
            group["lr"] = rate * pace
        self._optimiser.zero_grad()
        found = {"steps": 1.0}
        for batch in both:
            losses = {name: loss / SCENES_A_STEP for name, loss in self._listener.losses(batch).items()}
            torch.autograd.backward(torch.stack([WEIGHTS[name] * loss for name, loss in losses.items()]).sum())
            found |= {name: loss.item() for name, loss in losses.items()}
        nn.utils.clip_grad_norm_(self._listener.parameters(), 20.0, foreach=True)
        self._optimiser.step()
        if self.step % STEPS_PER_AVERAGING == 0 or self.step == self._last_step:
            move_towards(self._listener.network.encoder, self._home, pace * STEPS_PER_AVERAGING / HOMING_STEPS)
            share = min(STEPS_PER_AVERAGING / min(self.step / 5, AVERAGED_STEPS), 1)
            move_towards(self.averaged, self._listener, share)
        return found
