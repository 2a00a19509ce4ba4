"""Whisper's decoder. Its own weights stay as they are, and a small low-rank change to each matrix is trained."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from audio.recognition.convert import PREFIX
from tools.training.labels import Texts
from tools.training.network import BASE, DEVICE, LAYERS, QUICK_TYPE, WIDTH, attend, on_device

RANK = 16


class Decoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        stored = load_file(hf_hub_download(BASE, "model.safetensors"))
        self._fixed = {
            name.removeprefix(PREFIX): weight.to(DEVICE, torch.float32 if "norm" in name else QUICK_TYPE)
            for name, weight in stored.items()
            if name.startswith(PREFIX)
        }
        self._tokens = len(embedding := self._fixed.pop("embed_tokens.weight"))
        self._embedding = functional.pad(embedding, (0, 0, 0, -self._tokens % 64))  # an odd size is slow to multiply
        shapes = {
            name.removesuffix(".weight"): weight.shape
            for name, weight in self._fixed.items()
            if name.startswith("layers.") and weight.dim() == 2
        }
        self._number = {name: number for number, name in enumerate(shapes)}
        self.down = nn.ParameterList(torch.randn(RANK, inputs) * inputs**-0.5 for _, inputs in shapes.values())
        self.up = nn.ParameterList(torch.zeros(outputs, RANK) for outputs, _ in shapes.values())

    def adapter(self) -> dict[str, Tensor]:
        """By the published file's names. `up @ down` is added to each matrix."""
        halves = {"down": self.down, "up": self.up}
        return {f"{PREFIX}{name}.{half}": halves[half][at] for name, at in self._number.items() for half in halves}

    def scores(self, encoding: Tensor, texts: Texts) -> Tensor:
        """For each token of each text and its end, its log-probability and whether it was the likeliest."""
        states = self(encoding, on_device(texts.shown)).flatten(0, 1).index_select(0, on_device(texts.asked))
        padded, wanted = functional.pad(states, (0, 0, 0, -len(states) % 16)), on_device(texts.wanted)
        logits = functional.linear(padded, self._embedding)[: len(states), : self._tokens].float()
        chances = -functional.cross_entropy(logits, wanted, reduction="none")
        return torch.stack([chances, logits.argmax(1) == wanted], dim=1)

    def forward(self, encoding: Tensor, tokens: Tensor) -> Tensor:
        x = self._embedding[tokens].float() + self._fixed["embed_positions.weight"][: tokens.shape[1]]
        encoding = encoding.to(QUICK_TYPE)
        for layer in (f"layers.{depth}" for depth in range(LAYERS)):
            own = self._norm(x, f"{layer}.self_attn_layer_norm")
            x = x + self._attention(own, own, f"{layer}.self_attn", only_earlier=True)
            x = x + self._attention(
                self._norm(x, f"{layer}.encoder_attn_layer_norm"), encoding, f"{layer}.encoder_attn"
            )
            wide = functional.gelu(self._linear(self._norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1"))
            x = x + self._linear(wide, f"{layer}.fc2")
        return self._norm(x, "layer_norm")

    def _attention(self, x: Tensor, source: Tensor, name: str, *, only_earlier: bool = False) -> Tensor:
        query, key, value = (
            self._linear(given, f"{name}.{part}_proj").reshape(*given.shape[:2], -1, 64).transpose(1, 2)
            for part, given in zip("qkv", (x, source, source), strict=True)
        )
        return self._linear(attend(query, key, value, only_earlier=only_earlier), f"{name}.out_proj")

    def _linear(self, x: Tensor, name: str) -> Tensor:
        at = self._number[name]
        change = functional.linear(functional.linear(x, self.down[at]), self.up[at])
        return functional.linear(x, self._fixed[f"{name}.weight"], self._fixed.get(f"{name}.bias")) + change

    def _norm(self, x: Tensor, name: str) -> Tensor:
        return functional.layer_norm(x, [WIDTH], self._fixed[f"{name}.weight"], self._fixed[f"{name}.bias"]).to(
            QUICK_TYPE
        )
