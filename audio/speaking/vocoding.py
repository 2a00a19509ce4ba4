"""Piper's model in two halves, so that the second can make the sound a little at a time.

Whole, a long sentence takes 100 MB more than a short one.
"""

from pathlib import Path

import numpy as np
import onnxruntime

from audio.recognition.models import ModelError, piper_halves

JOINT = "/dec/conv_pre/Conv"  # the vocoder's first step
SLICE, REACH = 100, 12  # frames; a sample depends on none that is further away


def halve(voice: Path) -> None:
    """Writes the halves beside the voice's model."""
    import onnx  # play has no use for it
    from google.protobuf.message import DecodeError

    try:
        model = onnx.load(voice)
        [frames] = [node.input[0] for node in model.graph.node if node.name == JOINT]
    except (DecodeError, ValueError) as error:
        raise ModelError(f"{voice.name} is not the voice that was expected") from error
    model.graph.value_info.append(onnx.helper.make_tensor_value_info(frames, onnx.TensorProto.FLOAT, [1, None, None]))
    ends = [one.name for one in model.graph.input], [frames], [one.name for one in model.graph.output]
    for path, inputs, outputs in zip(piper_halves(voice), ends[:-1], ends[1:], strict=True):
        onnx.save(onnx.utils.Extractor(model).extract_model(inputs, outputs), path)


class HalvedSession:
    """Runs as the whole model's session would."""

    def __init__(self, voice: Path, options: onnxruntime.SessionOptions) -> None:
        self._reader, self._vocoder = (
            onnxruntime.InferenceSession(half, options, providers=["CPUExecutionProvider"])
            for half in piper_halves(voice)
        )

    def run(self, _outputs: None, inputs: dict[str, np.ndarray]) -> list[np.ndarray]:
        [frames], sounds = self._reader.run(None, inputs), []
        for first in range(0, frames.shape[2], SLICE):
            before = min(first, REACH)
            around = frames[..., first - before : first + SLICE + REACH]
            [sound] = self._vocoder.run(None, {self._vocoder.get_inputs()[0].name: around})
            hop = sound.shape[-1] // around.shape[2]
            sounds.append(sound[..., before * hop : (before + SLICE) * hop])
        return [np.concatenate(sounds, axis=-1)]
