"""Cards, their mixers and streams, and the pins."""

__all__ = ["card", "choice", "levels", "mixer", "pins", "probing", "streams"]  # the modules that others may import
