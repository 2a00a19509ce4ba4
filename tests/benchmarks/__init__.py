"""Measurements, run by hand with `python -m tests.benchmarks`. No test depends on them."""
