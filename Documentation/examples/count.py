#!/usr/bin/env python3
# SPDX-License-Identifier: MIT OR GPL-2.0-only
"""Counts a function from Python. The argument is a list of events."""
import ctypes
import sys
from typing import Callable

upmc = ctypes.CDLL("libupmc-core.so.1")
upmc.upmc_errmsg.restype = ctypes.c_char_p
upmc.upmc_event_name.restype = ctypes.c_char_p
upmc.upmc_close.restype = None


def check(result: int) -> None:
    if result < 0:
        raise OSError(-result, upmc.upmc_errmsg().decode())


def count(events: str, function: Callable[[], object]) -> list[tuple[str, int]]:
    handle = ctypes.c_void_p()
    check(upmc.upmc_open(ctypes.byref(handle), events.encode(), None))
    try:
        n = upmc.upmc_num_events(handle)
        before, after = (ctypes.c_uint64 * n)(), (ctypes.c_uint64 * n)()
        read = upmc.upmc_read
        check(read(handle, before, n))
        function()
        check(read(handle, after, n))
        return [(upmc.upmc_event_name(handle, i).decode(), after[i] - before[i]) for i in range(n)]
    finally:
        upmc.upmc_close(handle)


def fill_64_megabytes() -> bytes:
    return b"x" * (64 << 20)


if __name__ == "__main__":
    for name, total in count(sys.argv[1] if sys.argv[1:] else "cycles,instructions", fill_64_megabytes):
        print(total, name)
