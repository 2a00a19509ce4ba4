"""Makes the decoder from Whisper's published weights and our own change to them, without torch."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save_file

from audio.recognition.models import ADAPTER, SOUND_GRAPH, STEP_GRAPH, TABLES, TOKENIZER, ModelError
from audio.recognition.spelling import PROMPTING, needed_tokens, read_tokenizer

PREFIX = "model.decoder."


def convert_whisper(source: Path, target: Path, words: Iterable[str]) -> None:
    """`source` holds `model.safetensors` and `tokenizer.json`.

    Only the tokens that spell `words` are kept. The others, most of which are foreign, would double a step's time.
    """
    target.mkdir(parents=True, exist_ok=True)
    try:
        with safe_open(source / "model.safetensors", framework="numpy") as file:
            _write(file, needed_tokens(words, read_tokenizer(source / TOKENIZER)), target)
    except (SafetensorError, ValueError) as error:
        raise ModelError(f"{source} does not hold a whole Whisper model ({error})") from error
    shutil.copyfile(source / TOKENIZER, target / TOKENIZER)


def _write(file: Any, tokens: list[int], target: Path) -> None:
    from audio.recognition.decoder_graph import quantised, sound_graph, step_graph  # play has no use for its library

    adapter = load_file(ADAPTER)

    def weights(name: str) -> np.ndarray:
        published = np.asarray(file.get_tensor(PREFIX + name), np.float32)
        up, down = (adapter.get(PREFIX + name.replace("weight", half)) for half in ("up", "down"))
        return published if up is None or down is None else published + np.matmul(up, down, dtype=np.float32)

    layers = sum(name.startswith(PREFIX) and name.endswith("fc1.bias") for name in file.keys())  # noqa: SIM118
    embeddings = weights("embed_tokens.weight")[tokens]
    (target / SOUND_GRAPH).write_bytes(sound_graph(weights, layers).SerializeToString())
    (target / STEP_GRAPH).write_bytes(step_graph(weights, layers, embeddings[: -len(PROMPTING)]).SerializeToString())
    whole, scales = quantised(embeddings, 127)
    places = weights("embed_positions.weight")
    save_file({"tokens": np.array(tokens), "embeddings": whole, "scales": scales, "places": places}, target / TABLES)
