"""Timing two things side by side, so that both meet the same machine."""

import gc
import os
import platform
import time
from collections.abc import Callable
from importlib.metadata import version
from statistics import median


def side_by_side(*jobs: Callable[[], object], repeats: int) -> list[float]:
    """The median seconds of each job, with their runs interleaved."""
    runs: list[list[float]] = [[] for _ in jobs]
    for _ in range(repeats):
        for job, times in zip(jobs, runs, strict=True):
            gc.collect()  # No job pays for the garbage of the one before.
            start = time.perf_counter()
            job()
            times.append(time.perf_counter() - start)
    return [median(times) for times in runs]


def banner(*peers: str) -> None:
    versions = "".join(f", {peer} {version(peer)}" for peer in peers)
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores{versions}")
