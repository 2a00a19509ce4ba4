"""Everything between echo-cancelled sound and the dialogue's `Heard` and `Answered`."""

from host.ears.listener import Ears, Finding, Interrupt

__all__ = ["Ears", "Finding", "Interrupt"]
