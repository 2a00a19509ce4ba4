"""The training loop. Each step learns from a batch of answers and a batch of speech."""

import copy
import ctypes
import os
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from tools.scenes.casting import Cast
from tools.scenes.corpus import Corpus
from tools.scenes.director import Director
from tools.scenes.stage import Stage
from tools.scenes.talking import Talker
from tools.training.batches import ANSWER_WINDOWS, SPEECH_WINDOWS, Batch, batches
from tools.training.features import features, masked
from tools.training.losses import SCENES_A_STEP, WEIGHTS, Listener
from tools.training.network import DEVICE, move_towards, on_device, whispers_encoder

# The encoder moves slowly: faster, it forgets what Whisper knew.
ENCODER_RATE, HEAD_RATE, ADAPTER_RATE = 8e-5, 4e-4, 2e-4
WARM_UP, FALLING_SHARE = 100, 0.5
# What is scored and shipped is a running mean of the weights, which is about as good as ending the run there.
AVERAGED_STEPS, STEPS_PER_AVERAGING = 500, 5
# Most of the encoder's drift is noise that blurs what Whisper knew, so it is drawn back over about this many steps.
HOMING_STEPS = 5000
STEPS_PER_REPORT, SECONDS_PER_SAVE = 100, 300
RATE_GROWTH = 0.4  # the power of the batches' scale by which the rates rise


def _keep_freed_memory() -> None:
    """Taking large buffers from the system afresh at every step costs a quarter of its time."""
    trim_threshold, most_maps = -1, -4  # glibc's numbers for these
    ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
    ctypes.CDLL(None).mallopt(most_maps, 0)


class _Drawn(IterableDataset[tuple[Batch, Batch]]):
    """Other processes draw scenes ahead, each its own."""

    def __init__(self, corpus: Corpus, cast: Cast, step: int, scale: int) -> None:
        self._seed, self._scale, self._rng = [corpus.seed, step], scale, np.random.default_rng()
        self._director = Director(cast, corpus.household, self._rng)
        self._talker = Talker(corpus, self._director)

    def __iter__(self) -> Iterator[tuple[Batch, Batch]]:
        worker = get_worker_info()
        self._rng.bit_generator.state = np.random.PCG64([*self._seed, worker.id if worker else 0]).state
        self._talker.reseed()
        answers = batches(self._director.draw, ANSWER_WINDOWS, self._scale, self._rng)
        return zip(answers, batches(self._talker.draw, SPEECH_WINDOWS, self._scale, self._rng), strict=True)


class Trainer:
    def __init__(self, start: Listener, step: int, last_step: int, checkpoint: Path, scale: int = 1) -> None:
        """It goes on from the checkpoint if that has got at least as far as `step`, and otherwise from `start`.

        `scale` multiplies the size of the batches.
        """
        self.averaged, self.step, self._scale = start, step, scale
        self._listener, self._last_step, self._checkpoint = copy.deepcopy(start), last_step, checkpoint
        network, self._home = self._listener.network, whispers_encoder().to(DEVICE)
        heads = [weight for name, weight in network.named_parameters() if not name.startswith("encoder.")]
        parts = (network.encoder.parameters(), heads, self._listener.decoder.parameters())
        self._optimiser = torch.optim.AdamW(
            [{"params": part} for part in parts], betas=(0.9, 0.98), weight_decay=0.03, fused=True
        )
        self._began = step  # the optimiser needs warming up; `start` is a running mean already, which goes on
        if checkpoint.exists() and (saved := torch.load(checkpoint, DEVICE))["step"] >= step:
            self._listener.load_state_dict(saved["listener"])
            self.averaged.load_state_dict(saved["averaged"])
            self._optimiser.load_state_dict(saved["optimiser"])
            self.step, self._began = saved["step"], saved["began"]

    def steps(self, corpus: Corpus) -> Iterator[int]:
        """Trains to the last step, and gives the number of each step once it is taken."""
        torch.manual_seed(corpus.seed + self.step)
        torch.set_flush_denormal(True)  # they slow every step as training goes on
        _keep_freed_memory()
        torch.backends.cuda.enable_cudnn_sdp(False)  # it would compile for each new shape
        torch.multiprocessing.set_sharing_strategy("file_system")  # type: ignore[no-untyped-call]
        cast = corpus.cast()
        _, stage = corpus.theatre(cast, np.random.default_rng([corpus.seed, self.step]), DEVICE)
        # A graphics card leaves the cores free to draw scenes.
        workers = max(len(os.sched_getaffinity(0)) - 1, 1) if DEVICE == "cuda" else 1
        drawn = _Drawn(corpus, cast, self.step, self._scale)
        loader = DataLoader(
            drawn, None, num_workers=workers, pin_memory=DEVICE == "cuda", multiprocessing_context="fork"
        )
        began, saved_at, found = time.monotonic(), time.monotonic(), []
        for _, both in zip(range(self.step, self._last_step), loader, strict=False):
            found.append(self._learn(stage, *both))
            if time.monotonic() > saved_at + SECONDS_PER_SAVE:
                self.save()
                saved_at = time.monotonic()
            if self.step % STEPS_PER_REPORT == 0 or self.step == self._last_step:
                means = zip(WEIGHTS, torch.stack(found).mean(0).tolist(), strict=True)
                losses = ", ".join(f"{name} {mean:.2f}" for name, mean in means)
                print(f"step {self.step}: {losses}, {time.monotonic() - began:.0f} s", flush=True)
                began, found = time.monotonic(), []
            yield self.step

    def save(self) -> None:
        parts = {"listener": self._listener, "averaged": self.averaged, "optimiser": self._optimiser}
        states = {name: part.state_dict() for name, part in parts.items()}  # type: ignore[attr-defined]
        torch.save(states | {"step": self.step, "began": self._began}, partial := self._checkpoint.with_suffix(".new"))
        partial.replace(self._checkpoint)

    def _learn(self, stage: Stage, *both: Batch) -> Tensor:
        """Gives the losses, in the order of WEIGHTS."""
        self.step += 1
        since, left = self.step - self._began, self._last_step - self.step + 1
        pace = min(since / WARM_UP, 1, left / (FALLING_SHARE * self._last_step))
        for group, rate in zip(self._optimiser.param_groups, (ENCODER_RATE, HEAD_RATE, ADAPTER_RATE), strict=True):
            group["lr"] = rate * pace * self._scale**RATE_GROWTH
        self._optimiser.zero_grad()
        losses: dict[str, Tensor] = {}
        for heard, labels in [(features(stage.mix(layout)[:, 0]), labels) for layout, labels in both]:
            if labels.texts:
                heard["mel"] = masked(heard["mel"], stage.generator)
            losses |= self._listener.losses(heard, labels)
        found = torch.stack([losses[name] for name in WEIGHTS]) / (SCENES_A_STEP * self._scale)
        torch.autograd.backward(found @ on_device(list(WEIGHTS.values())))
        nn.utils.clip_grad_norm_(self._listener.parameters(), 20.0, foreach=True)
        self._optimiser.step()
        if self.step % STEPS_PER_AVERAGING == 0 or self.step == self._last_step:
            move_towards(self._listener.network.encoder, self._home, pace * STEPS_PER_AVERAGING / HOMING_STEPS)
            share = min(STEPS_PER_AVERAGING / min(self.step / 5, AVERAGED_STEPS), 1)
            move_towards(self.averaged, self._listener, share)
        return found.detach()
