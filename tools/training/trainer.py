"""The training loop. It saves every few minutes, and a new run goes on from the last save."""

import itertools
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader, IterableDataset

from audio.ctc import PHONE_IDS
from audio.phones import SCENES, VOICES, features
from tools.training.clips import RATE
from tools.training.network import FINE_LAYERS, Network, quick_arithmetic
from tools.training.scenes import LONGEST, Director, Scene
from tools.training.stage import Stage

# Few lengths, so that little of a batch is padding and few matrix kernels are compiled.
WINDOWS = (0.64, 0.72, 0.8, 0.92, 1.08, 1.32, 1.76, LONGEST)
BATCH_SECONDS = 24
STEPS_PER_SAVE = 100
# The new outputs learn alone at first, and the encoder then moves slowly: faster, it forgets what Whisper knew.
HEADS_ALONE, WARM_UP, ENCODER_RATE, HEAD_RATE = 100, 50, 8e-5, 5e-4
# The lower layers run at twice the frame rate. Once they are settled, a step costs a third less.
LOWER_LAYERS_UNTIL = 0.4
LOSS_WEIGHTS = (1.0, 8.0, 8.0)

Theatre = Callable[[np.random.Generator], tuple[Director, Stage]]
Batch = tuple[dict[str, Tensor], list[Scene]]


def batches(director: Director, stage: Stage) -> Iterator[Batch]:
    waiting: dict[float, list[Scene]] = defaultdict(list)
    while True:
        scene = director.draw()
        wanted = min(scene.seconds + director.rng.choice([0, 0, 0, 0, 0.06, 0.12, 0.3]), LONGEST)
        window = next(window for window in WINDOWS if window >= wanted)
        waiting[window].append(scene)
        if len(waiting[window]) == round(BATCH_SECONDS / window**0.6):
            scenes = waiting.pop(window)
            heard = [features(stage.render(scene, round(window * RATE))[:, 0]) for scene in scenes]
            yield {name: torch.from_numpy(np.stack([one[name] for one in heard])) for name in heard[0]}, scenes


class _Rendered(IterableDataset[Batch]):
    """The batches from one save to the next, which another process renders ahead."""

    def __init__(self, theatre: Theatre, seed: list[int], count: int) -> None:
        self._theatre, self._seed, self._count = theatre, seed, count

    def __iter__(self) -> Iterator[Batch]:
        return itertools.islice(batches(*self._theatre(np.random.default_rng(self._seed))), self._count)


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
        torch.full([len(trials)], streams.shape[2]),
        torch.tensor([len(phones) for phones in said]),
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


def _parts(network: Network) -> list[list[nn.Parameter]]:
    """The encoder's lower and upper layers, and the outputs."""
    encoder = network.encoder
    lower = nn.ModuleList([encoder.conv1, encoder.conv2, *encoder.layers[:FINE_LAYERS]])
    upper = nn.ModuleList([*encoder.layers[FINE_LAYERS:], encoder.layer_norm])
    heads = [weight for name, weight in network.named_parameters() if not name.startswith("encoder.")]
    return [[*lower.parameters()], [*upper.parameters()], heads]


def _rates(step: int, steps: int, heads_alone: int) -> list[float]:
    """For each of the parts: a warm-up, a plateau, and a straight fall to nothing."""
    plans = ((ENCODER_RATE, heads_alone, LOWER_LAYERS_UNTIL * steps), (ENCODER_RATE, heads_alone, steps))
    return [
        rate * max(min((step - first) / WARM_UP, 1, (last - step + 1) / (0.7 * last)), 0)
        for rate, first, last in (*plans, (HEAD_RATE, 0, steps))
    ]


def _losses(network: Network, heard: dict[str, Tensor], scenes: list[Scene]) -> Tensor:
    """Of the sounds, the kind of scene, and the number speaking."""
    with quick_arithmetic():
        streams, kinds, counts = network(**heard)
    kind = functional.nll_loss(kinds, torch.tensor([SCENES.index(scene.kind) for scene in scenes]))
    speaking = torch.from_numpy(np.stack([scene.speaking(streams.shape[2]) for scene in scenes]))
    count = torch.stack([functional.cross_entropy(guess.transpose(1, 2), speaking) for guess in counts]).mean()
    return torch.stack([phone_loss(streams, scenes), kind, count])


def train(theatre: Theatre, checkpoint: Path, steps: int, seed: int, start: Network | None = None) -> None:
    """With no `start` and no checkpoint, it starts from Whisper."""
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)  # they slow every step as training goes on
    network = start or Network()
    groups = [{"params": part} for part in _parts(network)]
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
        began, history = time.monotonic(), []
        rendered = _Rendered(theatre, [seed, step], min(STEPS_PER_SAVE, steps - step))
        for heard, scenes in DataLoader(rendered, batch_size=None, num_workers=1, multiprocessing_context="fork"):
            step += 1
            for group, rate in zip(
                optimiser.param_groups, _rates(step, steps, 0 if start else HEADS_ALONE), strict=True
            ):
                group["lr"] = rate
                for weight in group["params"]:
                    weight.requires_grad_(rate > 0)
            losses = _losses(network, heard, scenes)
            optimiser.zero_grad()
            torch.autograd.backward(losses @ torch.tensor(LOSS_WEIGHTS))
            nn.utils.clip_grad_norm_(network.parameters(), 10.0, foreach=True)
            optimiser.step()
            history.append(losses.tolist())
        partial = checkpoint.with_suffix(".partial")
        torch.save({"network": network.state_dict(), "optimiser": optimiser.state_dict(), "step": step}, partial)
        partial.replace(checkpoint)
        (phones, kind, count), seconds = np.mean(history, axis=0), time.monotonic() - began
        print(f"step {step}: phones {phones:.2f}, scene {kind:.3f}, count {count:.3f}, {seconds:.0f} s", flush=True)
