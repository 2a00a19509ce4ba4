"""Whisper base.en as it was published, converted without torch for faster-whisper to run as the peer."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from huggingface_hub import hf_hub_download
from safetensors import safe_open

from audio.recognition.spelling import read_tokenizer
from host.storage.paths import models_dir

FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
SECONDS_PER_TIMESTAMP = 0.02


def stock_whisper() -> Path:
    folder = models_dir() / "peer-base.en-int8"
    if not (folder / "tokenizer.json").is_file():  # the last to be written
        [source] = {Path(hf_hub_download("openai/whisper-base.en", name)).parent for name in FILES}
        spec = _read_spec(source)
        spec.validate()
        spec.optimize(quantization="int8")
        folder.mkdir(parents=True, exist_ok=True)
        spec.save(str(folder))
        shutil.copyfile(source / "tokenizer.json", folder / "tokenizer.json")
    return folder


def _read_spec(source: Path) -> WhisperSpec:
    shape = json.loads((source / "config.json").read_bytes())
    generation = json.loads((source / "generation_config.json").read_bytes())
    sizes = (shape[f"{stack}_{part}"] for stack in ("encoder", "decoder") for part in ("layers", "attention_heads"))
    spec = WhisperSpec(*sizes)
    with safe_open(source / "model.safetensors", framework="numpy") as file:
        weights = _Weights(file)
        weights.fill_encoder(spec.encoder, "model.encoder")
        weights.fill_decoder(spec.decoder, "model.decoder")
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = []  # it is for English only
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.register_vocabulary(_vocabulary(source / "tokenizer.json", shape["vocab_size"]))
    return spec


def _vocabulary(path: Path, size: int) -> list[str]:
    ids = read_tokenizer(path).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)[:size]
    return tokens + [f"<|{step * SECONDS_PER_TIMESTAMP:.2f}|>" for step in range(size - len(tokens))]


class _Weights:
    """Copies tensors from their names in the published file to their places in the specification."""

    def __init__(self, file: Any) -> None:
        self._file = file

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
        weights = [self._tensor(f"{name}.weight") for name in names]
        biases = [
            np.zeros(len(weight), np.float32) if name.endswith("k_proj") else self._tensor(f"{name}.bias")
            for name, weight in zip(names, weights, strict=True)
        ]
        linear.weight, linear.bias = np.concatenate(weights), np.concatenate(biases)

    def _norm(self, norm: Any, name: str) -> None:
        norm.gamma, norm.beta = self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias")

    def _tensor(self, name: str) -> np.ndarray:
        return np.asarray(self._file.get_tensor(name), np.float32)
