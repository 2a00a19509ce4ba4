"""Sound to scores and words: the encoder, its searches, Vosk, and fetching the models."""

__all__ = [
    "convert",
    "ctc",
    "decoder",
    "download",
    "encoder",
    "harmonics",
    "models",
    "recognisers",
    "runtime",
    "spelling",
    "spotting",
    "vosk",
    "wordings",
]  # the modules that others may import
