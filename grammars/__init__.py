"""Language: what players may say, what the host says, and what counts as the same word."""
