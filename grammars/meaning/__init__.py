"""The trained model of meanings, for what no template covers."""

__all__ = ["model", "sentence"]  # the modules that others may import
