"""Turns Whisper's published weights into a CTranslate2 int8 model, without torch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from audio.recognition.models import ModelError

SECONDS_PER_TIMESTAMP = 0.02
# The library scores a given text as if it could not end. So "!", which is never written, becomes a twin of the end.
END_TWIN = 0


def convert_whisper(source: Path, target: Path, adapter: Path | None = None) -> None:
    """`source` holds `model.safetensors`, `config.json`, `generation_config.json` and `tokenizer.json`.

    An `adapter` is added to the decoder, which then reads our encoder, so the layers of Whisper's own are left out.
    """
    try:
        spec = _read_spec(source, load_file(adapter) if adapter else {})
    except (SafetensorError, KeyError, ValueError) as error:
        raise ModelError(f"{source} does not hold a whole Whisper model ({error})") from error
    spec.validate()
    spec.optimize(quantization="int8")
    target.mkdir(parents=True, exist_ok=True)
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


def _read_spec(source: Path, adapter: dict[str, np.ndarray]) -> WhisperSpec:
    shape = json.loads((source / "config.json").read_bytes())
    generation = json.loads((source / "generation_config.json").read_bytes())
    spec = WhisperSpec(
        1 if adapter else shape["encoder_layers"],  # the library wants one
        shape["encoder_attention_heads"],
        shape["decoder_layers"],
        shape["decoder_attention_heads"],
    )
    with safe_open(source / "model.safetensors", framework="numpy") as file:
        weights = _Weights(file, adapter)
        weights.fill_encoder(spec.encoder, "model.encoder")
        weights.fill_decoder(spec.decoder, "model.decoder")
    if adapter:
        spec.decoder.embeddings.weight[END_TWIN] = spec.decoder.embeddings.weight[generation["eos_token_id"]]
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())  # none if English only
    # Word timings are never asked for, and one head makes scoring a phrase cheapest.
    spec.config.alignment_heads = generation["alignment_heads"][:1]
    spec.register_vocabulary(_vocabulary(source / "tokenizer.json", shape["vocab_size"]))
    return spec


def _vocabulary(path: Path, size: int) -> list[str]:
    try:
        ids = Tokenizer.from_file(str(path)).get_vocab()
    except Exception as error:  # the library raises nothing narrower
        raise ValueError(f"{path.name}: {error}") from error
    tokens = sorted(ids, key=ids.__getitem__)[:size]
    return tokens + [f"<|{step * SECONDS_PER_TIMESTAMP:.2f}|>" for step in range(size - len(tokens))]


class _Weights:
    """Copies tensors from their names in the published file to their places in the specification."""

    def __init__(self, file: Any, adapter: dict[str, np.ndarray]) -> None:
        self._file, self._adapter = file, adapter

    def fill_encoder(self, encoder: Any, name: str) -> None:
        self._linear(encoder.conv1, f"{name}.conv1")
        self._linear(encoder.conv2, f"{name}.conv2")
        self._stack(encoder, name)

    def fill_decoder(self, decoder: Any, name: str) -> None:
        decoder.embeddings.weight = decoder.projection.weight = self._tensor(f"{name}.embed_tokens.weight")
        self._stack(decoder, name)
        for number, layer in enumerate(decoder.layer):
            attention = f"{name}.layers.{number}.encoder_attn"
            self._norm(layer.attention.layer_norm, f"{attention}_layer_norm")
            for linear, parts in zip(layer.attention.linear, (["q"], ["k", "v"], ["out"]), strict=True):
                self._linear(linear, *(f"{attention}.{part}_proj" for part in parts))

    def _stack(self, stack: Any, name: str) -> None:
        stack.position_encodings.encodings = self._tensor(f"{name}.embed_positions.weight")
        self._norm(stack.layer_norm, f"{name}.layer_norm")
        for number, layer in enumerate(stack.layer):
            prefix = f"{name}.layers.{number}"
            self._norm(layer.self_attention.layer_norm, f"{prefix}.self_attn_layer_norm")
            for linear, parts in zip(layer.self_attention.linear, (["q", "k", "v"], ["out"]), strict=True):
                self._linear(linear, *(f"{prefix}.self_attn.{part}_proj" for part in parts))
            self._norm(layer.ffn.layer_norm, f"{prefix}.final_layer_norm")
            self._linear(layer.ffn.linear_0, f"{prefix}.fc1")
            self._linear(layer.ffn.linear_1, f"{prefix}.fc2")

    def _linear(self, linear: Any, *names: str) -> None:
        """Several layers become one, stacked. Whisper's key projections have no bias."""
        weights = [self._tensor(f"{name}.weight") + self._change(name) for name in names]
        biases = [
            np.zeros(len(weight), np.float32) if name.endswith("k_proj") else self._tensor(f"{name}.bias")
            for name, weight in zip(names, weights, strict=True)
        ]
        linear.weight, linear.bias = np.concatenate(weights), np.concatenate(biases)

    def _change(self, name: str) -> np.ndarray | float:
        if f"{name}.up" not in self._adapter:
            return 0.0
        return np.asarray(np.matmul(self._adapter[f"{name}.up"], self._adapter[f"{name}.down"], dtype=np.float32))

    def _norm(self, norm: Any, name: str) -> None:
        norm.gamma, norm.beta = self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias")

    def _tensor(self, name: str) -> np.ndarray:
        return np.asarray(self._file.get_tensor(name), np.float32)
