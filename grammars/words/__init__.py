"""What the host knows about English words: their sounds, their families, and which a pile calls for."""

from grammars.words.cards import closest_card
from grammars.words.faults import Fault, fault
from grammars.words.lexicon import zipf
from grammars.words.prior import answer_classes, answer_prior, answer_vocabulary
from grammars.words.sameness import same_word
from grammars.words.sounds import all_pronunciations, pronunciations
from grammars.words.text import normalise

__all__ = [
    "Fault",
    "all_pronunciations",
    "answer_classes",
    "answer_prior",
    "answer_vocabulary",
    "closest_card",
    "fault",
    "normalise",
    "pronunciations",
    "same_word",
    "zipf",
]
