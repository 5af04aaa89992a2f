"""How much of the machine the process may use. In a container, that is less than the machine has."""

import math
import os
from functools import cache
from pathlib import Path

import psutil


@cache
def cores() -> int:
    """Return the number of cores, within the process's affinity and its container's quota."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for quota, period in (_limits("cpu.max"), _limits("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us")):
        if quota and period:
            count = min(count, math.ceil(quota / period))
    return count


def machine_memory() -> int:
    """Return the bytes of memory, within the container's limit."""
    total: int = psutil.virtual_memory().total
    return min(total, _limits("memory.max")[0] or total)


def _limits(*names: str) -> tuple[int, int]:
    """Return the first two numbers in some files of the process's control group. 0 stands for no limit."""
    paths = [Path("/sys/fs/cgroup", name) for name in names]
    words = [word for path in paths if path.exists() for word in path.read_text().split()]
    first, second, *_ = [int(word) if word.isdecimal() else 0 for word in words] + [0, 0]
    return first, second
