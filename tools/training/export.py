"""Writes a checkpoint as the int8 ONNX file that tablehost ships."""

import tempfile
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from tools.training.network import MELS
from tools.training.trainer import load_network


def export(checkpoint: Path, out: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        full = Path(scratch) / "full.onnx"
        torch.onnx.export(
            load_network(checkpoint),
            (torch.zeros(1, 96, MELS),),
            full,
            input_names=["mel"],
            output_names=["streams", "scene"],
            dynamic_axes={"mel": {1: "steps"}, "streams": {2: "frames"}},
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
