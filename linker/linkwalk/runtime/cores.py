"""How many cores the process may use."""

from functools import cache


@cache
def cores() -> int:
    """Unlike `os.cpu_count`, this respects a container's quota and the process's affinity."""
    from joblib import cpu_count

    return int(cpu_count())
