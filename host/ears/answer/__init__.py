"""The words said at once: their window, the count before them, and the reaction after."""

__all__ = ["own_count", "reaction", "window"]  # the modules that others may import
