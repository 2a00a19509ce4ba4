"""Trains the recogniser for voices that speak at once. Run it as `python -m tools.training`."""
