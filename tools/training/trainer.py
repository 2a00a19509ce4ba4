"""The training loop. It saves every few minutes, and a new run goes on from the last save."""

import itertools
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from audio.ctc import PHONE_IDS
from audio.phones import SCENES, VOICES, features
from tools.training.clips import RATE
from tools.training.network import Network, quick_arithmetic
from tools.training.scenes import LONGEST, Director, Scene, Stage

# Few lengths, so that little of a batch is padding and few matrix kernels are compiled.
WINDOWS = (0.72, 0.88, 1.04, 1.28, 1.76, LONGEST)
BATCH_SECONDS = 24
STEPS_PER_SAVE = 200
# The new outputs learn alone at first, and the encoder then moves slowly: faster, it forgets what Whisper knew.
HEADS_ALONE, WARM_UP, ENCODER_RATE, HEAD_RATE = 100, 50, 8e-5, 8e-4
SCENE_WEIGHT, COUNT_WEIGHT = 8.0, 4.0

Theatre = Callable[[np.random.Generator], tuple[Director, Stage]]


def batches(director: Director, stage: Stage) -> Iterator[tuple[dict[str, Tensor], list[Scene]]]:
    waiting: dict[float, list[Scene]] = defaultdict(list)
    while True:
        scene = director.draw()
        wanted = min(scene.seconds + director.rng.choice([0, 0, 0, 0, 0, 0, 0.2, 0.4]), LONGEST)
        window = next(window for window in WINDOWS if window >= wanted)
        waiting[window].append(scene)
        if len(waiting[window]) == round(BATCH_SECONDS / window**0.6):
            scenes = waiting.pop(window)
            heard = [features(stage.render(scene, round(window * RATE))[:, 0]) for scene in scenes]
            yield {name: torch.from_numpy(np.stack([one[name] for one in heard])) for name in heard[0]}, scenes


def phone_loss(streams: Tensor, scenes: list[Scene]) -> Tensor:
    """CTC loss under the best assignment of voices to the first streams. With no voice, all must be silent."""
    trials = [
        (row, stream, phones)
        for row, scene in enumerate(scenes)
        for stream in range(len(scene.said) or VOICES)
        for phones in scene.said or [()]
    ]
    rows, chosen, said = zip(*trials, strict=True)
    costs = functional.ctc_loss(
        streams[list(rows), list(chosen)].transpose(0, 1),
        torch.tensor([PHONE_IDS[phone] for phones in said for phone in phones], dtype=torch.long),
        [streams.shape[2]] * len(trials),
        [len(phones) for phones in said],
        reduction="none",
        zero_infinity=True,
    )
    known, weights, first = costs.detach().numpy(), np.zeros(len(trials), np.float32), 0
    for scene in scenes:
        count = len(scene.said)
        pairings = [
            [first + stream * count + voice for stream, voice in enumerate(order)]
            for order in itertools.permutations(range(count))
        ]
        best = min(pairings, key=lambda pairing: known[pairing].sum())
        weights[best] = (5 / max(5, *map(len, scene.said), 0)) ** 0.5  # a long phrase must not outweigh an answer
        if not count:
            weights[first : first + VOICES] = 1
        first += count**2 or VOICES
    return (costs * torch.from_numpy(weights)).sum() / len(scenes)


def load_network(checkpoint: Path) -> Network:
    network = Network()
    network.load_state_dict(torch.load(checkpoint, mmap=True)["network"])
    return network.eval()


def train(theatre: Theatre, checkpoint: Path, steps: int, seed: int, start: Network | None = None) -> None:
    """With no `start` and no checkpoint, it starts from Whisper."""
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)  # they slow every step as training goes on
    network = start or Network()
    heads = [weight for name, weight in network.named_parameters() if not name.startswith("encoder.")]
    groups = [{"params": network.encoder.parameters()}, {"params": heads}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.03, fused=True)
    step = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        step = saved["step"]
    elif not start:
        network.encoder.start_from_whisper()
    while step < steps:
        began, losses = time.monotonic(), []
        source = batches(*theatre(np.random.default_rng([seed, step])))
        for heard, scenes in itertools.islice(source, min(STEPS_PER_SAVE, steps - step)):
            step += 1
            network.encoder.requires_grad_(step > HEADS_ALONE)
            for group, rate, first in zip(
                optimiser.param_groups, (ENCODER_RATE, HEAD_RATE), (HEADS_ALONE, 0), strict=True
            ):
                group["lr"] = rate * min(max(step - first, 0) / WARM_UP, 1, (steps - step + 1) / (0.7 * steps))
            with quick_arithmetic():
                streams, kinds, counts = network(**heard)
            phones = phone_loss(streams, scenes)
            kind = functional.nll_loss(kinds, torch.tensor([SCENES.index(scene.kind) for scene in scenes]))
            speaking = torch.from_numpy(np.stack([scene.speaking(streams.shape[2]) for scene in scenes]))
            count = sum(functional.cross_entropy(guess.transpose(1, 2), speaking) for guess in counts)
            optimiser.zero_grad()
            (phones + SCENE_WEIGHT * kind + COUNT_WEIGHT * count).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 10.0, foreach=True)
            optimiser.step()
            losses.append((phones.item(), kind.item(), count.item() / 2))
        partial = checkpoint.with_suffix(".partial")
        torch.save({"network": network.state_dict(), "optimiser": optimiser.state_dict(), "step": step}, partial)
        partial.replace(checkpoint)
        (phones, kind, count), seconds = np.mean(losses, axis=0), time.monotonic() - began
        print(
            f"step {step}/{steps}: phones {phones:.2f}, scene {kind:.3f}, count {count:.3f}, {seconds:.0f} s",
            flush=True,
        )
