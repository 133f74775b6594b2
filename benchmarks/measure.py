"""What a benchmark module needs. Such a module has a docstring and `run() -> Iterator[Figure]`."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import psutil

SAMPLING_INTERVAL = 0.1


@dataclass(frozen=True)
class Figure:
    """One measurement and, in the same unit and from the same run, what to hold it against."""

    name: str
    ours: float
    peer: float | None = None
    peer_name: str = ""
    unit: str = "s"
    note: str = ""


@dataclass(frozen=True)
class Usage:
    seconds: float
    #: The most resident memory that all the command's processes held at once.
    megabytes: float


def seconds(function: Callable[[], object], repeat: int = 3) -> float:
    """The best of `repeat` timings, after one call that fills caches and compiles."""
    function()
    timings = []
    for _ in range(repeat):
        start = time.perf_counter()
        function()
        timings.append(time.perf_counter() - start)
    return min(timings)


def theorycheck(*arguments: object) -> Usage:
    """Run the command, which must succeed, and sample the memory of all its processes."""
    command = [sys.executable, "-m", "theorycheck", *map(str, arguments)]
    peak = 0
    start = time.perf_counter()
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        while True:
            peak = max(peak, _resident_bytes(process))
            with suppress(subprocess.TimeoutExpired):
                output, _ = process.communicate(timeout=SAMPLING_INTERVAL)
                break
        elapsed = time.perf_counter() - start
    if process.returncode != 0:
        raise RuntimeError(f"{' '.join(command[2:])} failed:\n{output.decode()[-2000:]}")
    return Usage(elapsed, peak / 1e6)


def _resident_bytes(process: psutil.Process) -> int:
    try:
        return sum(each.memory_info().rss for each in [process, *process.children(recursive=True)])
    except psutil.Error:  # One of them has just ended.
        return 0
