"""What tables usually say to the host, which the decoder's search leans towards."""

import lzma
from functools import lru_cache
from pathlib import Path

from audio.recognition.spelling import Speller
from audio.recognition.wordings import Wordings
from host.ears.cards import JOINER, Cards

CLAUSES = Path(__file__).with_name("clauses.tsv.xz")  # model-written; `python -m tools.scenes.clauses` makes it
CARDS_READ = 2000  # the chances of the cards count for as much as so many readings


@lru_cache(maxsize=1)
def usual_sentences(speller: Speller) -> Wordings:
    lines = lzma.decompress(CLAUSES.read_bytes()).decode().splitlines()
    return Wordings(speller, {clause: float(times) for clause, times in (line.split("\t") for line in lines)})


@lru_cache(maxsize=1)
def usual_piles(speller: Speller, cards: Cards) -> Wordings:
    return Wordings(speller, {card: CARDS_READ * chance for card, chance in cards.likely.items()}, JOINER)
