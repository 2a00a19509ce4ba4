"""Writes a checkpoint as the int8 ONNX file that tablehost ships."""

import tempfile
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from audio.files import RATE
from audio.phones import features
from tools.training.trainer import load_network


def export(checkpoint: Path, out: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        full = Path(scratch) / "full.onnx"
        torch.onnx.export(
            load_network(checkpoint),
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
