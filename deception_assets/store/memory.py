"""Hand freed memory back to the system."""

import ctypes
import platform


def release_memory() -> None:
    """glibc keeps what each thread has freed, which over a season adds up to half a gigabyte."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
