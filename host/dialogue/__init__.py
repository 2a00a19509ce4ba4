"""The host's side of the conversation, as a pure step: (state, input) -> (state, outputs). See core.py."""
