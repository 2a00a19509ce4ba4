"""Sound to scores and words: the encoder, its searches, Vosk, and fetching the models."""

__all__ = [
    "convert",
    "ctc",
    "download",
    "harmonics",
    "models",
    "phones",
    "recognisers",
    "spelling",
    "spotting",
    "vosk",
    "whisper",
]  # the modules that others may import
