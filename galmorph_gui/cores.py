"""How many processor cores this program may use."""

import os


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):  # honours a scheduler's allocation
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
