"""Writes what was trained as the files that tablehost ships, and reads those files back."""

import copy
import tempfile
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import load_file, save_file

from audio.recognition import models
from audio.recognition.encoder import features
from audio.samples import RATE
from tools.training.losses import Listener
from tools.training.network import Network

NETWORK, ADAPTER = models.WEIGHTS.name, models.ADAPTER.name


def export(listener: Listener, folder: Path) -> None:
    _export_network(copy.deepcopy(listener.network).cpu(), folder / NETWORK)
    partial = (folder / ADAPTER).with_suffix(".partial")
    save_file({name: weight.detach().half() for name, weight in listener.decoder.adapter().items()}, partial)
    partial.replace(folder / ADAPTER)


def restore(folder: Path) -> Listener:
    """What was exported, but for its rounding."""
    listener, stored = Listener(), load_file(folder / ADAPTER)
    listener.network = restore_network(folder / NETWORK)
    for name, weight in listener.decoder.adapter().items():
        weight.data.copy_(stored[name])
    return listener


def _export_network(network: Network, out: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        full = Path(scratch) / "full.onnx"
        torch.onnx.export(
            network.eval(),
            tuple(torch.from_numpy(value)[None] for value in features(np.ones(RATE, np.float32)).values()),
            full,
            input_names=["mel", "harmonics"],
            output_names=["streams", "scene", "counts", "encoding"],
            dynamic_axes={
                "mel": {1: "steps"},
                "harmonics": {1: "half_steps"},
                "streams": {2: "frames"},
                "counts": {2: "frames"},
                "encoding": {1: "frames"},
            },
            opset_version=18,
            dynamo=False,
        )
        partial = out.with_suffix(".partial")
        # Seven bits a weight: with eight, the sums overflow on x86 processors without VNNI.
        quantize_dynamic(
            full,
            partial,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
        partial.replace(out)


def restore_network(weights: Path) -> Network:
    graph = onnx.load(weights).graph
    stored = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type == "MatMulInteger":
            # A matrix has lost its name, which its node still tells: "/scene/scene.0/MatMul" is "scene.0".
            path = node.name.split("/")[1:-1]
            layer = ".".join(
                part for part, inner in zip(path, [*path[1:], ""], strict=True) if not inner.startswith(f"{part}.")
            )
            matrix = node.input[1].removesuffix("_quantized")
            stored[f"{layer}.weight"] = (stored[f"{matrix}_quantized"] * stored[f"{matrix}_scale"]).T
    network = Network()
    network.load_state_dict({name: torch.tensor(stored[name]) for name in network.state_dict()})
    return network
