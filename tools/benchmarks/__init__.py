"""Measurements, run by hand with `./benchmark`. No test depends on their figures."""
