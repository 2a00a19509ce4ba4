"""Whole games by sound, against simulated players. docs/hearing.md gives the method."""

from tools.benchmarks.evening.figures import MODES, evening

__all__ = ["MODES", "evening"]
