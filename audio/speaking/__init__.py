"""Text to sound: the voices, the count and the chimes."""

__all__ = ["sounds", "vocoding", "voices"]  # the modules that others may import
