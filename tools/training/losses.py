"""How wrong the network is about a batch."""

import itertools
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from audio.recognition.ctc import PHONE_IDS
from audio.recognition.encoder import VOICES
from tools.scenes.casting import Phones
from tools.training.batches import Batch
from tools.training.decoder import Decoder
from tools.training.network import Network, quick_arithmetic

WEIGHTS = {"answer phones": 1.0, "scene": 6.0, "count": 4.0, "speech phones": 0.7, "text": 2.0}
SCENES_A_STEP = 26  # every loss is a sum over its batch, divided by this
SLIPS = 0.06


class Listener(nn.Module):
    """All that is trained."""

    def __init__(self) -> None:
        super().__init__()
        self.network, self.decoder = Network(), Decoder()

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        with quick_arithmetic():
            streams, kinds, counts, encoding = self.network(**batch.heard)
            scores = self.decoder.scores(encoding, batch.written, batch.hints, SLIPS) if batch.written else []
        phones = phone_costs(streams, batch.said).sum()
        if scores:
            return {"speech phones": phones, "text": -torch.cat(scores)[:, 0].sum()}
        count = sum(functional.cross_entropy(guess.transpose(1, 2), batch.speaking) for guess in counts) / len(counts)
        kind = functional.nll_loss(kinds, batch.kinds, reduction="sum")
        return {"answer phones": phones, "scene": kind, "count": count * torch.tensor(len(batch.said))}


def phone_costs(streams: Tensor, scenes: Sequence[Sequence[Phones]]) -> Tensor:
    """Each scene's CTC loss, under the best assignment of voices to the first streams. With none, all are silent."""
    trials = [
        (row, stream, phones)
        for row, voices in enumerate(scenes)
        for stream in range(len(voices) or VOICES)
        for phones in voices or [()]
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
    known, counted, first = costs.detach().numpy(), np.zeros((len(scenes), len(trials)), np.float32), 0
    for row, count in enumerate(map(len, scenes)):
        pairings = [
            [first + stream * count + voice for stream, voice in enumerate(order)]
            for order in itertools.permutations(range(count))
        ]
        counted[row, min(pairings, key=lambda one: known[one].sum()) if count else range(first, first + VOICES)] = 1
        first += count**2 or VOICES
    return torch.from_numpy(counted) @ costs
