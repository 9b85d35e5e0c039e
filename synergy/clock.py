"""The one clock that stamps commands and sets deadlines."""

# Before Python 3.13, time.monotonic ticks only every 16 ms on Windows.
from time import perf_counter as now

__all__ = ["now"]
