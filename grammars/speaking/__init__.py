"""What the host says, and the guide to what the table may say."""

__all__ = ["guide", "lines", "respelling", "rules"]  # the modules that others may import
