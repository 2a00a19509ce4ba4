"""Text to sound: the voices, the count and the chimes."""

__all__ = ["sounds", "voices"]  # the modules that others may import
