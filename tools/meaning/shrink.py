"""Makes the shipped encoder from all-MiniLM-L6-v2: `python -m tools.meaning.shrink`. New sentences do not need it."""

import re
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file, save_file

from grammars.meaning.encoder import DATA, LAYERS, LONGEST, Floats
from grammars.words import zipf

SOURCE = "sentence-transformers/all-MiniLM-L6-v2"
RAREST_WORD = 3.0  # Zipf; a rarer word is spelt out of pieces
_DENSE = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "attended": "attention.output.dense",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
}
_NORMS = {"attended_norm": "attention.output.LayerNorm", "norm": "output.LayerNorm"}


def _is_kept(piece: str) -> bool:
    fragment = re.fullmatch(r"\[CLS\]|\[SEP\]|[',]|##[a-z]+|(##)?[a-z0-9]{1,2}", piece)
    return bool(fragment or (re.fullmatch("[a-z]+", piece) and zipf(piece) >= RAREST_WORD))


def _in_bytes(name: str, matrix: Floats) -> dict[str, np.ndarray]:
    scale = np.abs(matrix).max(axis=1) / 127
    return {name: np.round(matrix / scale[:, None]).astype(np.int8), f"{name}.scale": scale}


def main() -> None:
    source = load_file(hf_hub_download(SOURCE, "model.safetensors"))
    pieces = Path(hf_hub_download(SOURCE, "vocab.txt")).read_text("utf-8").split("\n")
    kept = [at for at, piece in enumerate(pieces) if _is_kept(piece)]
    weights = _in_bytes("pieces", source["embeddings.word_embeddings.weight"][kept])
    first_sentence = source["embeddings.token_type_embeddings.weight"][0]
    weights["places"] = source["embeddings.position_embeddings.weight"][:LONGEST] + first_sentence
    weights |= {"norm": source["embeddings.LayerNorm.weight"], "norm.bias": source["embeddings.LayerNorm.bias"]}
    for layer in range(LAYERS):
        for ours, theirs in (_DENSE | _NORMS).items():
            name, weight = f"{layer}.{ours}", source[f"encoder.layer.{layer}.{theirs}.weight"]
            weights |= _in_bytes(name, weight) if ours in _DENSE else {name: weight}
            weights[f"{name}.bias"] = source[f"encoder.layer.{layer}.{theirs}.bias"]
    save_file(weights, DATA / "encoder.safetensors")
    (DATA / "pieces.txt").write_text(" ".join(pieces[at] for at in kept) + "\n", "utf-8")


if __name__ == "__main__":
    main()
