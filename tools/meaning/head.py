"""Fits the small network that turns the encoder's states into meanings. grammars/meaning/model.py runs it."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from torch import nn

from grammars.language import load, suits
from grammars.meaning.model import handicaps

SIGNS = 384  # things to look for in a sentence, wherever they stand
EPOCHS, BATCH, LEARNING_RATE, DECAY, SMOOTHING = 10, 64, 3e-3, 0.05, 0.03
STATE_DROPOUT, POOLED_DROPOUT = 0.15, 0.3


@dataclass(frozen=True)
class Example:
    states: np.ndarray  # a row for each word piece
    meaning: int


class Head(nn.Module):
    def __init__(self, width: int, meanings: int) -> None:
        super().__init__()
        self.signs = nn.Linear(width, SIGNS)
        self.scores = nn.Linear(SIGNS + width, meanings)

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        states = states * nn.functional.dropout(torch.ones_like(states[:, :1]), STATE_DROPOUT, self.training)
        pooled = torch.cat([self.signs(states).max(dim=1).values.relu(), states.mean(dim=1)], dim=1)
        scores: torch.Tensor = self.scores(nn.functional.dropout(pooled, POOLED_DROPOUT, self.training))
        return scores


def fit(examples: Sequence[Example], situations: Sequence[Sequence[str]], seed: int) -> dict[str, np.ndarray]:
    """Each time that an example is shown, it is said at one of the moments that its meaning suits."""
    torch.manual_seed(seed)
    chance = Random(seed)
    moments = sorted({moment for group in load("meanings")["situations"].values() for moment in group})
    handicap = torch.tensor(np.stack([handicaps(situations, moment) for moment in moments]))
    suited = [[at for at, moment in enumerate(moments) if suits(when, moment)] for when in situations]
    batches = [batch for _ in range(EPOCHS) for batch in _batches(examples, chance)]
    head = Head(examples[0].states.shape[1], len(situations))
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=len(batches), pct_start=0.1)
    for batch in batches:
        scores = head(torch.from_numpy(np.stack([one.states for one in batch])).float())
        scores = scores - handicap[[chance.choice(suited[one.meaning]) for one in batch]]
        meanings = torch.tensor([one.meaning for one in batch])
        loss = nn.functional.cross_entropy(scores, meanings, label_smoothing=SMOOTHING, reduction="sum") / BATCH
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
    return {name: weight.numpy().astype(np.float16) for name, weight in head.state_dict().items()}


def _batches(examples: Sequence[Example], chance: Random) -> list[list[Example]]:
    """Sentences of one length go together, so none needs padding."""
    by_length: dict[int, list[Example]] = {}
    for one in chance.sample(examples, len(examples)):
        by_length.setdefault(len(one.states), []).append(one)
    batches = [group[at : at + BATCH] for group in by_length.values() for at in range(0, len(group), BATCH)]
    return chance.sample(batches, len(batches))
