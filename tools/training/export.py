"""Writes a network as the int8 ONNX file that tablehost ships, and reads that file back."""

import tempfile
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from audio.files import RATE
from audio.phones import features
from tools.training.network import Network


def blended(network: Network, start: Network, share: float) -> Network:
    """Moved back by `share` towards where its training began, which keeps what the new recordings do not teach."""
    before = start.state_dict()
    network.load_state_dict({name: now.lerp(before[name], share) for name, now in network.state_dict().items()})
    return network


def export(network: Network, out: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        full = Path(scratch) / "full.onnx"
        torch.onnx.export(
            network.eval(),
            tuple(torch.from_numpy(value)[None] for value in features(np.ones(RATE, np.float32)).values()),
            full,
            input_names=["mel", "harmonics"],
            output_names=["streams", "scene", "counts"],
            dynamic_axes={
                "mel": {1: "steps"},
                "harmonics": {1: "half_steps"},
                "streams": {2: "frames"},
                "counts": {2: "frames"},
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


def restore(weights: Path) -> Network:
    """The network that was exported, but for its rounding."""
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
