"""How many threads the models get."""

import os
from contextlib import suppress
from pathlib import Path

import psutil

CGROUPS = Path("/sys/fs/cgroup")
OWN_CGROUP = Path("/proc/self/cgroup")


def thread_count() -> int:
    """OMP_NUM_THREADS if set; otherwise the physical cores that this process may really use."""
    asked = os.environ.get("OMP_NUM_THREADS", "").split(",")[0].strip()
    if asked.isdecimal() and int(asked):
        return int(asked)
    return _usable(logical=False)


def has_spare_core(threads: int) -> bool:
    """Whether other work has a logical core to itself beside a model. 0 threads is the default number."""
    return _usable(logical=True) > (threads or thread_count())


def _usable(*, logical: bool) -> int:
    limits = [psutil.cpu_count(logical=logical) or os.cpu_count() or 1, *_quotas()]
    if hasattr(psutil.Process, "cpu_affinity"):
        limits.append(len(psutil.Process().cpu_affinity()))
    return max(1, min(limits))


def _quotas() -> list[int]:
    """The CPU limits of containers and services. More threads than that only wait for each other."""
    places = [[CGROUPS / "cpu" / "cpu.cfs_quota_us", CGROUPS / "cpu" / "cpu.cfs_period_us"]]  # version 1
    own = Path(_read(OWN_CGROUP).partition("0::/")[2].partition("\n")[0])
    places += [[CGROUPS / group / "cpu.max"] for group in (own, *own.parents)]
    quotas = []
    for files in places:
        with suppress(ValueError):  # absent, or "max"
            quota, period = map(int, " ".join(map(_read, files)).split())
            if quota > 0:
                quotas.append(quota // period)
    return quotas


def _read(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""
