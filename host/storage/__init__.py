"""What is kept on disk: the journal, the records and the settings."""
