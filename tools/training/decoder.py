"""Whisper's decoder. Its own weights stay as they are, and a small low-rank change to each matrix is trained."""

from collections.abc import Sequence
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from audio.recognition.convert import PREFIX
from audio.recognition.models import TOKENIZER
from audio.recognition.spelling import END_NAME, PROMPTING, read_tokenizer, tokens_of
from tools.training import network
from tools.training.network import LAYERS, QUICK_TYPE, WIDTH, attend

RANK = 16


class Decoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        stored = load_file(hf_hub_download(network.BASE, "model.safetensors"))
        self._tokenizer = read_tokenizer(Path(hf_hub_download(network.BASE, TOKENIZER)))
        self._fixed = {
            name.removeprefix(PREFIX): weight.float() if "norm" in name else weight.to(QUICK_TYPE)
            for name, weight in stored.items()
            if name.startswith(PREFIX)
        }
        self._embedding = self._fixed["embed_tokens.weight"]
        shapes = {
            name.removesuffix(".weight"): weight.shape
            for name, weight in self._fixed.items()
            if name.startswith("layers.") and weight.dim() == 2
        }
        self._number = {name: number for number, name in enumerate(shapes)}
        self.down = nn.ParameterList(torch.randn(RANK, inputs) * inputs**-0.5 for _, inputs in shapes.values())
        self.up = nn.ParameterList(torch.zeros(outputs, RANK) for outputs, _ in shapes.values())
        self._end, self._before_hints, *self._start = (
            self._tokenizer.token_to_id(name) or 0 for name in (END_NAME, *PROMPTING)
        )

    def adapter(self) -> dict[str, Tensor]:
        """By the published file's names. `up @ down` is added to each matrix."""
        halves = {"down": self.down, "up": self.up}
        return {f"{PREFIX}{name}.{half}": halves[half][at] for name, at in self._number.items() for half in halves}

    def scores(self, encoding: Tensor, texts: Sequence[str], hints: Sequence[str], slips: float = 0) -> list[Tensor]:
        """For each text and its end, each token's log-probability and whether it was the likeliest: [tokens, 2].

        `slips` is the share of earlier tokens that are shown wrongly, so that it cannot recite from memory.
        """
        targets = [[*tokens_of(text, self._tokenizer), self._end] for text in texts]
        prompts = [[self._before_hints] * bool(one) + tokens_of(one, self._tokenizer) + self._start for one in hints]
        shown = torch.zeros(len(texts), max(map(len, map(list.__add__, prompts, targets))) - 1, dtype=torch.long)
        shown = functional.pad(shown, (0, -shown.shape[1] % 4))  # few shapes, so few kernels are compiled
        asked = torch.zeros_like(shown, dtype=torch.bool)
        for row, (prompt, target) in enumerate(zip(prompts, targets, strict=True)):
            said = torch.tensor(target[:-1], dtype=torch.long)
            said = torch.where(torch.rand(len(said)) < slips, torch.randint(256, 8000, said.shape), said)
            shown[row, : len(prompt) + len(said)] = torch.cat([torch.tensor(prompt), said])
            asked[row, len(prompt) - 1 : len(prompt) + len(said)] = True
        states = self(encoding, shown)[asked]
        padded = functional.pad(states, (0, 0, 0, -len(states) % 16))
        logits = functional.linear(padded, self._embedding)[: len(states)].float()
        wanted = torch.tensor([token for target in targets for token in target])
        chances = -functional.cross_entropy(logits, wanted, reduction="none")
        return list(torch.split(torch.stack([chances, logits.argmax(1) == wanted], dim=1), [*map(len, targets)]))

    def forward(self, encoding: Tensor, tokens: Tensor) -> Tensor:
        length = tokens.shape[1]
        x = self._embedding[tokens].float() + self._fixed["embed_positions.weight"][:length]
        only_earlier = torch.full((length, length), -torch.inf, dtype=QUICK_TYPE).triu(1)
        encoding = encoding.to(QUICK_TYPE)
        for layer in (f"layers.{depth}" for depth in range(LAYERS)):
            own = self._norm(x, f"{layer}.self_attn_layer_norm")
            x = x + self._attention(own, own, f"{layer}.self_attn", only_earlier)
            x = x + self._attention(
                self._norm(x, f"{layer}.encoder_attn_layer_norm"), encoding, f"{layer}.encoder_attn"
            )
            wide = functional.gelu(self._linear(self._norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1"))
            x = x + self._linear(wide, f"{layer}.fc2")
        return self._norm(x, "layer_norm")

    def _attention(self, x: Tensor, source: Tensor, name: str, bias: Tensor | None = None) -> Tensor:
        query, key, value = (
            self._linear(given, f"{name}.{part}_proj").reshape(*given.shape[:2], -1, 64).transpose(1, 2)
            for part, given in zip("qkv", (x, source, source), strict=True)
        )
        return self._linear(attend(query, key, value, bias), f"{name}.out_proj")

    def _linear(self, x: Tensor, name: str) -> Tensor:
        at = self._number[name]
        change = functional.linear(functional.linear(x, self.down[at]), self.up[at])
        return functional.linear(x, self._fixed[f"{name}.weight"], self._fixed.get(f"{name}.bias")) + change

    def _norm(self, x: Tensor, name: str) -> Tensor:
        return functional.layer_norm(x, [WIDTH], self._fixed[f"{name}.weight"], self._fixed[f"{name}.bias"]).to(
            QUICK_TYPE
        )
