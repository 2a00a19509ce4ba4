"""How many threads a recogniser gets."""

import os

MOST = 4  # the models are too small to gain from more


def recognition_threads() -> int:
    """All cores but one, which the voice and the sound streams need: a recogniser waits for its slowest thread."""
    return min(max(len(os.sched_getaffinity(0)) - 1, 1), MOST)
