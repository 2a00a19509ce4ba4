"""Is there speech, and where does it end?"""

__all__ = ["bursts", "speech", "tape"]  # the modules that others may import
