"""The game master: dialogues, referee, journal, settings and the command line."""
