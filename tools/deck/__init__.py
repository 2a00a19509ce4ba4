"""Checks and ratings of the built-in deck."""
