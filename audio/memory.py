"""Neural networks free large buffers that the C library would otherwise keep for the rest of the evening."""

import ctypes

_trim = getattr(ctypes.CDLL(None), "malloc_trim", None)  # glibc's


def give_back_memory() -> None:
    if _trim:
        _trim(0)
