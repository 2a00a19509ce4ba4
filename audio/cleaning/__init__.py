"""Echo, channels and steering."""

__all__ = [
    "colour",
    "echo",
    "microphones",
    "roles",
    "separation",
    "sorter",
    "wiring",
]  # the modules that others may import
