"""Templates, numbers, names, corrections, and the one rule that chooses between readings."""

__all__ = [
    "ages",
    "choosing",
    "corrections",
    "grammar",
    "mentions",
    "names",
    "piles",
    "questions",
    "reading",
    "templates",
    "tokens",
    "utterance",
    "whole",
]  # the modules that others may import
