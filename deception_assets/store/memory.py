"""Keep glibc from hoarding what a build has freed, which over a season is 0.5 GB."""

import ctypes
import os
import platform

LIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
M_ARENA_MAX = -8  # from malloc.h


def share_memory() -> None:
    """Have all threads draw on one pool, here and in child processes, unless the user chose."""
    if LIBC and "MALLOC_ARENA_MAX" not in os.environ:
        os.environ["MALLOC_ARENA_MAX"] = "1"
        LIBC.mallopt(M_ARENA_MAX, 1)


def release_memory() -> None:
    """Hand what is free back to the system."""
    if LIBC:
        LIBC.malloc_trim(0)
