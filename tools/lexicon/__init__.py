"""Builds the data in grammars/words/data. Run `python -m tools.lexicon --help`."""
