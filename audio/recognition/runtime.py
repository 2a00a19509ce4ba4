"""Runs the recogniser's graphs."""

import os
from pathlib import Path

import numpy as np
import onnxruntime

MOST_THREADS = 4  # the models are too small to gain from more


def _threads() -> int:
    """All cores but one, which the voice and the sound streams need: a recogniser waits for its slowest thread."""
    return min(max(len(os.sched_getaffinity(0)) - 1, 1), MOST_THREADS)


class Graph:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.inter_op_num_threads = _threads(), 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # or idle threads would burn CPU
        options.enable_mem_pattern = False  # a plan for each length of input would grow without end
        options.enable_cpu_mem_arena = False  # it would keep all that the longest utterance needed
        self._session = onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
        self._outputs = [output.name for output in self._session.get_outputs()]

    def __call__(self, **inputs: np.ndarray) -> dict[str, np.ndarray]:
        return dict(zip(self._outputs, self._session.run(None, inputs), strict=True))
