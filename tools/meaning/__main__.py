"""Train the model of meanings on the sentences in tools/meaning/sentences."""

import argparse
import json
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from grammars.language import COMMANDS
from grammars.meaning.encoder import DATA, encoder
from tools.meaning.corpus import SENTENCES, read_meanings, versions
from tools.meaning.head import Example, fit

ENCODED_AT_ONCE = 32


def encoded(texts: Iterable[str], cache: Path | None) -> dict[str, np.ndarray]:
    """The encoder's states for each text. This is the slow part, so what was done before is not done again."""
    states = load_file(cache) if cache and cache.exists() else {}
    pieces = {text: encoder().pieces(text) for text in texts if text not in states}
    for _, same_length in groupby(sorted(pieces, key=lambda text: len(pieces[text])), lambda text: len(pieces[text])):
        group = list(same_length)
        for at in range(0, len(group), ENCODED_AT_ONCE):
            batch = group[at : at + ENCODED_AT_ONCE]
            rows = encoder().states(np.array([pieces[text] for text in batch])).astype(np.float16)
            states |= dict(zip(batch, rows, strict=True))
    if cache and pieces:
        save_file(states, cache)
    return states


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.meaning", description=__doc__)
    parser.add_argument("--sentences", type=Path, default=SENTENCES, metavar="DIR")
    parser.add_argument("--out", type=Path, default=DATA, metavar="DIR")
    parser.add_argument("--cache", type=Path, metavar="FILE", help="keeps encoded sentences for the next run (0.5 GB)")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args(arguments)
    meanings = read_meanings(options.sentences)
    said = [(text, at) for at, meaning in enumerate(meanings) for text in versions(meaning, options.seed)]
    states = encoded((text for text, _ in said), options.cache)
    weights = fit([Example(states[text], at) for text, at in said], [one.when for one in meanings], options.seed)
    save_file(weights, options.out / "head.safetensors")
    rows = ",\n".join(f"{json.dumps(one.name)}: {json.dumps(one.when)}" for one in meanings)
    (options.out / "meanings.json").write_text(f"{{\n{rows}\n}}\n", "utf-8")
    (options.out / "intents.txt").write_text("".join(f"{name}\n" for name in sorted(COMMANDS)), "utf-8")
    print(f"{len(meanings)} meanings, {sum(len(one.say) for one in meanings)} sentences, {len(said)} ways to say them")


if __name__ == "__main__":
    main()
