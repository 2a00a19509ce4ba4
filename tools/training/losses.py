"""How wrong the network is about a batch."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tools.training.decoder import Decoder
from tools.training.labels import Labels, Trials
from tools.training.network import Network, on_device, quick_arithmetic

WEIGHTS = {"answer phones": 1.0, "scene": 6.0, "count": 4.0, "speech phones": 0.7, "text": 2.0}
SCENES_A_STEP = 26  # every loss is a sum over its batch, divided by this and by the batches' scale


class Listener(nn.Module):
    """All that is trained."""

    def __init__(self) -> None:
        super().__init__()
        self.network, self.decoder = Network(), Decoder()

    def losses(self, heard: dict[str, Tensor], labels: Labels) -> dict[str, Tensor]:
        with quick_arithmetic():
            streams, kinds, counts, encoding = self.network(**heard)
            scores = self.decoder.scores(encoding, labels.texts) if labels.texts else None
        phones = phone_costs(streams, labels.trials).sum()
        if scores is not None:
            return {"speech phones": phones, "text": -scores[:, 0].sum()}
        speaking = on_device(labels.speaking).repeat(len(counts), 1)
        count = functional.cross_entropy(counts.flatten(0, 2), speaking.flatten()) * len(kinds)
        kind = functional.nll_loss(kinds, on_device(labels.kinds), reduction="sum")
        return {"answer phones": phones, "scene": kind, "count": count}


def phone_costs(streams: Tensor, trials: Trials) -> Tensor:
    """Each scene's CTC loss, under the best assignment of voices to the first streams."""
    costs = functional.ctc_loss(
        streams.flatten(0, 1).index_select(0, on_device(trials.streams)).transpose(0, 1),
        on_device(trials.phones),
        torch.full([len(trials.lengths)], streams.shape[2]),
        torch.from_numpy(trials.lengths),
        reduction="none",
        zero_infinity=True,
    )
    return functional.pad(costs, (0, 1))[on_device(trials.orders)].sum(2).min(1).values
