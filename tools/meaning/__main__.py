"""Train the model of meanings on the sentences in tools/meaning/sentences."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import torch

from grammars.language import COMMANDS
from grammars.meaning.model import DATA, NETWORK, Pieces
from tools.meaning.corpus import SENTENCES, read_meanings, versions
from tools.meaning.network import Network, export, fit, kept_pieces

PASSES = 6


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.meaning", description=__doc__)
    parser.add_argument("--sentences", type=Path, default=SENTENCES, metavar="DIR")
    parser.add_argument("--out", type=Path, default=DATA, metavar="DIR")
    parser.add_argument("--passes", type=int, default=PASSES, help="over the sentences, each said differently")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args(arguments)
    torch.manual_seed(options.seed)
    meanings, kept = read_meanings(options.sentences), kept_pieces()
    pieces = Pieces(list(kept))
    passes = [
        [
            (pieces.of(text), at)
            for at, meaning in enumerate(meanings)
            for text in versions(meaning, options.seed, number)
        ]
        for number in range(options.passes)
    ]
    print(f"{len(meanings)} meanings, {sum(len(one.say) for one in meanings)} sentences, {len(passes[0])} a pass")
    network = Network(list(kept.values()), len(meanings))
    fit(network, passes, [one.when for one in meanings], options.seed)
    export(network, options.out / NETWORK)
    rows = ",\n".join(f"{json.dumps(one.name)}: {json.dumps(one.when)}" for one in meanings)
    (options.out / "meanings.json").write_text(f"{{\n{rows}\n}}\n", "utf-8")
    (options.out / "pieces.txt").write_text(" ".join(kept) + "\n", "utf-8")
    (options.out / "intents.txt").write_text("".join(f"{name}\n" for name in sorted(COMMANDS)), "utf-8")


if __name__ == "__main__":
    main()
