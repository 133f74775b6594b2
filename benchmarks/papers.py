"""Both bundled papers with their reports, from nothing, with two jobs and with one."""

import tempfile
from collections.abc import Iterator

from benchmarks.measure import Figure, theorycheck


def run() -> Iterator[Figure]:
    for effort in ("quick", "standard"):
        with tempfile.TemporaryDirectory() as out:
            command = ["check", "--effort", effort, "--out", out]
            two = theorycheck(*command, "--jobs", 2)
            one = theorycheck(*command, "--jobs", 1, "--fresh")
            again = theorycheck(*command, "--no-report")
        yield Figure(f"{effort} effort, 2 jobs", two.seconds, one.seconds, "1 job")
        yield Figure("  peak memory", two.megabytes, one.megabytes, "1 job", unit="MB")
        yield Figure("  again, all of it stored, no report", again.seconds)
