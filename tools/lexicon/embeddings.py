"""Sentence embeddings, kept on disk so that a rebuild computes only what is new."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

WORD_MODEL = "sentence-transformers/all-mpnet-base-v2"
DEFINITION_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
BATCH = 256
MOST_TOKENS = 24


def embed(model_name: str, texts: Sequence[str], cache_folder: Path) -> np.ndarray:
    """One unit vector a text."""
    path = cache_folder / f"{model_name.rpartition('/')[2]}.npz"
    known: dict[str, np.ndarray] = {}
    if path.exists():
        with np.load(path) as saved:
            known = dict(zip(saved["texts"].tolist(), saved["vectors"], strict=True))
    if new := sorted(set(texts) - known.keys()):
        known |= _compute(model_name, new)
        cache_folder.mkdir(parents=True, exist_ok=True)
        np.savez(path, texts=list(known), vectors=np.stack(list(known.values())))
    return np.stack([known[text] for text in texts]).astype(np.float32)


@torch.inference_mode()
def _compute(model_name: str, texts: list[str]) -> dict[str, np.ndarray]:
    tokenizer = AutoTokenizer.from_pretrained(model_name)
    model = AutoModel.from_pretrained(model_name, dtype=torch.bfloat16).eval()
    texts = sorted(texts, key=lambda text: len(tokenizer.tokenize(text)))
    vectors = []
    for start in range(0, len(texts), BATCH):
        batch = texts[start : start + BATCH]
        tokens = tokenizer(batch, padding=True, truncation=True, max_length=MOST_TOKENS, return_tensors="pt")
        states = model(**tokens).last_hidden_state.float() * tokens["attention_mask"][..., None]
        vectors += list(torch.nn.functional.normalize(states.sum(1)).half().numpy())
    return dict(zip(texts, vectors, strict=True))
