"""Echo, channels and steering."""

__all__ = ["colour", "echo", "microphones", "roles", "separation", "wiring"]  # the modules that others may import
