"""Trains the model of meanings: `python -m tools.meaning`."""
