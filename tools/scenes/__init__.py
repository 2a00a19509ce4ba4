"""Recorded and synthetic people in rooms, for training, calibration and the benchmarks."""
