"""Each bundled paper with its report, from nothing; and two jobs against one."""

import tempfile
from collections.abc import Iterator

from benchmarks.measure import Figure, Usage, theorycheck

PAPERS = ("policy-regret", "low-rank")


def check(paper: str, *options: object) -> Usage:
    with tempfile.TemporaryDirectory() as out:
        return theorycheck("check", paper, *options, "--out", out)


def run() -> Iterator[Figure]:
    for effort in ("quick", "standard"):
        total = 0.0
        for paper in PAPERS:
            used = check(paper, "--effort", effort, "--jobs", 2)
            total += used.seconds
            yield Figure(f"{paper}, {effort} effort, 2 jobs", used.seconds)
            yield Figure("  peak memory", used.megabytes, unit="MB", note="target: 2 GB")
        yield Figure("both", total, note="target: 3 min" if effort == "standard" else "")
    two, one = (check("policy-regret", "--no-report", "--jobs", jobs) for jobs in (2, 1))
    yield Figure("policy-regret, standard, no report, 2 jobs", two.seconds, one.seconds, "1 job")
