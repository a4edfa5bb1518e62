"""What lessons are built from."""

import ctypes
import platform

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8

# Each rerun has its own thread, and glibc would give each a heap that holds on to freed tensors. Share one heap, and
# keep large tensors out of it. This must come before torch and the tokenizer start their threads.
if platform.libc_ver()[0] == "glibc":
    for option, value in {M_ARENA_MAX: 1, M_MMAP_THRESHOLD: 1 << 19, M_TRIM_THRESHOLD: 1 << 24}.items():
        ctypes.CDLL(None).mallopt(option, value)
