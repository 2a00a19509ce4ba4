"""Writes the clauses that the ears lean towards. Run it after a change to the sentences that say what things mean."""

import lzma
from collections import Counter

from host.ears.usual import CLAUSES
from tools.scenes.script import Script
from tools.scenes.sentences import words_of

VERSIONS = 4  # of each sentence, with its gaps filled and other talk around it
TAUGHT = 0.2  # the share of what is said that is in the manual's own wordings


def clauses() -> Counter[str]:
    """The held-out sentences are left out, so that calibration meets wordings that are new."""
    script = Script(held_out=False, seed=0)
    said = [script.saying(meaning) for meaning in script.meanings for _ in range(VERSIONS)]
    said += [script.taught() for _ in range(round(len(said) * TAUGHT / (1 - TAUGHT)))]
    return Counter(filter(None, (" ".join(words_of(clause)) for sentence in said for clause in sentence.split(","))))


if __name__ == "__main__":
    lines = (f"{clause}\t{count / VERSIONS:g}\n" for clause, count in sorted(clauses().items()))
    CLAUSES.write_bytes(lzma.compress("".join(lines).encode()))
