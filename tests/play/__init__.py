"""Whole games by sound. Only the people are made up, and in simulated rooms the clock."""
