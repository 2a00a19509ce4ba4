"""What builds the shipped data. Not installed."""
