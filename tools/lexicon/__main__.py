"""Builds grammars/words/data from public word lists and the tables in this folder.

Needs Debian's wordnet-base, wordnet-sense-index, scowl and pocketsphinx-en-us, and the project's "lexicon" extra.
"""

import argparse
import gzip
import io
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from grammars.words.lexicon import DATA, Entry
from grammars.words.meanings import Meanings
from tools.lexicon.entries import build_entries, build_sounds
from tools.lexicon.letters import learn_rules
from tools.lexicon.roots import RootFinder
from tools.lexicon.sources import Sources
from tools.lexicon.table import table_words
from tools.lexicon.vocabulary import COMPOSED, choose_vocabulary, group_answers

PARTS = ("words", "letters", "answers")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.lexicon", description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="write only this part")
    parser.add_argument("--cache", type=Path, default=Path("build/lexicon"), help="where embeddings are kept")
    options = parser.parse_args()
    wanted = options.only or PARTS

    sources = Sources()
    entries = build_entries(sources, COMPOSED)
    finder = RootFinder(sources, entries)
    entries = {word: entry._replace(roots=finder.roots(word)) for word, entry in entries.items()}
    sounds = build_sounds(sources, entries)
    if "words" in wanted:
        write_table("words", {word: entry.to_row() for word, entry in entries.items()})
        write_table("sounds", {word: "\t".join(ways) for word, ways in sounds.items()})
    if "letters" in wanted:
        everyday = [word for word in sounds if sources.size(word) <= 50 or word in sources.first_names]
        write_table("letters", learn_rules({word: sounds[word][0] for word in everyday if word.isalpha()}))
    if "answers" in wanted:
        write_answers(sources, entries, sounds, options.cache)


def write_table(name: str, rows: Mapping[str, str]) -> None:
    lines = sorted(f"{key}\t{value}".encode() for key, value in rows.items())
    _replace(DATA / f"{name}.tsv.gz", gzip.compress(b"\n".join(lines), mtime=0))
    print(f"{name}: {len(lines)} rows")


def write_answers(sources: Sources, entries: dict[str, Entry], sounds: dict[str, list[str]], cache: Path) -> None:
    # Only this part needs torch.
    from tools.lexicon.clues import gather
    from tools.lexicon.training import fit_mixture, train_network

    vocabulary = choose_vocabulary(sources, entries, table_words())
    arrays = gather(sources, entries, vocabulary, cache)
    arrays["classes"] = np.array(group_answers(list(vocabulary), entries, sounds), np.int32)
    arrays |= train_network(Meanings(arrays))
    mixture, scores = fit_mixture(Meanings(arrays))
    packed = io.BytesIO()
    np.savez_compressed(packed, mixture=np.array(mixture), **arrays)
    _replace(DATA / "answers.npz", packed.getvalue())
    print(f"answers: {len(vocabulary)} words, {mixture}")
    for name, score in scores.items():
        print(f"  {name}: {score:.5g}")


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_suffix(".new")
    draft.write_bytes(content)
    draft.replace(path)


if __name__ == "__main__":
    main()
