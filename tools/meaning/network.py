"""all-MiniLM-L6-v2 with a last layer for our meanings: fine-tuning it, and writing it as one ONNX file."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn
from transformers import AutoModel

from grammars.language import load, suits
from grammars.meaning.model import handicaps
from grammars.words import zipf

SOURCE = "sentence-transformers/all-MiniLM-L6-v2"
RAREST_WORD = 3.0  # Zipf; a rarer word is spelt out of pieces
BATCH, BODY_RATE, HEAD_RATE, SMOOTHING = 32, 1.2e-4, 2e-3, 0.02

Example = tuple[list[int], int]  # its word pieces, and the number of its meaning


def kept_pieces() -> dict[str, int]:
    """With their places in the published vocabulary."""
    pieces = Path(hf_hub_download(SOURCE, "vocab.txt")).read_text("utf-8").split("\n")
    is_fragment = re.compile(r"\[(CLS|SEP|UNK)\]|[',]|##[a-z]+|(##)?[a-z0-9]{1,2}").fullmatch
    is_word = re.compile("[a-z]+").fullmatch
    return {one: at for at, one in enumerate(pieces) if is_fragment(one) or (is_word(one) and zipf(one) >= RAREST_WORD)}


class Network(nn.Module):
    def __init__(self, places: Sequence[int], meanings: int) -> None:
        super().__init__()
        self.body = AutoModel.from_pretrained(SOURCE, add_pooling_layer=False, attn_implementation="eager")
        table = self.body.get_input_embeddings().weight.data[list(places)]
        self.body.set_input_embeddings(nn.Embedding.from_pretrained(table))  # type: ignore[no-untyped-call]
        self.scores = nn.Linear(2 * self.body.config.hidden_size, meanings)

    def forward(self, pieces: Tensor) -> Tensor:
        states = self.body.embeddings(pieces)
        for layer in self.body.encoder.layer:
            states = layer(states)
        scores: Tensor = self.scores(torch.cat([states.mean(dim=1), states.amax(dim=1) / 2], dim=1))
        return scores


def fit(network: Network, passes: Sequence[Sequence[Example]], situations: Sequence[Sequence[str]], seed: int) -> None:
    """Each time that an example is shown, it is said at one of the moments that its meaning suits."""
    chance = Random(seed)
    moments = sorted({moment for group in load("meanings")["situations"].values() for moment in group})
    handicap = torch.tensor(np.stack([handicaps(situations, moment) for moment in moments]))
    suited = [[at for at, moment in enumerate(moments) if suits(when, moment)] for when in situations]
    batches = [batch for examples in passes for batch in _batches(examples, chance)]
    parts = [{"params": network.body.encoder.parameters()}, {"params": network.scores.parameters()}]
    optimiser = torch.optim.AdamW(parts, weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [BODY_RATE, HEAD_RATE], len(batches), pct_start=0.08, anneal_strategy="linear", cycle_momentum=False
    )
    network.body.embeddings.requires_grad_(False)
    network.train()
    losses = []
    for step, batch in enumerate(batches, 1):
        scores = network(torch.tensor([pieces for pieces, _ in batch]))
        scores = scores - handicap[[chance.choice(suited[meaning]) for _, meaning in batch]]
        meanings = torch.tensor([meaning for _, meaning in batch])
        loss = nn.functional.cross_entropy(scores, meanings, label_smoothing=SMOOTHING, reduction="sum") / BATCH
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 100 == 0:
            print(f"step {step} of {len(batches)}: loss {np.mean(losses[-100:]):.2f}", flush=True)
    network.eval()


def _batches(examples: Sequence[Example], chance: Random) -> list[list[Example]]:
    """Sentences of one length go together, so none needs padding."""
    by_length: dict[int, list[Example]] = {}
    for one in chance.sample(examples, len(examples)):
        by_length.setdefault(len(one[0]), []).append(one)
    batches = [group[at : at + BATCH] for group in by_length.values() for at in range(0, len(group), BATCH)]
    return chance.sample(batches, len(batches))


def export(network: Network, out: Path) -> None:
    """With 8-bit weights."""
    with tempfile.TemporaryDirectory() as folder:
        whole, example = Path(folder, "whole.onnx"), (torch.ones(1, 7, dtype=torch.int64),)
        names = {"input_names": ["pieces"], "output_names": ["scores"], "dynamic_axes": {"pieces": {1: "length"}}}
        torch.onnx.export(network.eval(), example, whole, dynamo=False, **names)  # type: ignore[arg-type]
        quantize_dynamic(whole, out, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)
