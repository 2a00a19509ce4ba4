"""What is the same for every game, as a pure step: (state, input) -> (state, outputs). See step.py."""
