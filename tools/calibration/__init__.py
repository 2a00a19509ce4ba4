"""Fits the weights and thresholds of the referee and the ears, on people and rooms that training never heard."""
