"""How many processor cores this program may use."""

import os


def available_cores() -> int:
    return os.process_cpu_count() or 1  # honours a scheduler's allocation
