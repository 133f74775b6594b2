"""Each bundled paper with its report, from nothing; and two jobs against one."""

import tempfile
from collections.abc import Iterator

from benchmarks.measure import Figure, Usage, theorycheck

TARGETS = {
    ("policy-regret", "quick"): "30 s",
    ("low-rank", "quick"): "45 s",
    ("policy-regret", "standard"): "2 min and 2 GB",
    ("low-rank", "standard"): "3 min and 2 GB",
}


def check(paper: str, *options: object) -> Usage:
    with tempfile.TemporaryDirectory() as out:
        return theorycheck("check", paper, *options, "--out", out)


def run() -> Iterator[Figure]:
    for (paper, effort), target in TARGETS.items():
        used = check(paper, "--effort", effort, "--jobs", 2)
        yield Figure(f"{paper}, {effort} effort, 2 jobs", used.seconds, note=f"target: {target}")
        yield Figure("  peak memory", used.megabytes, unit="MB")
    two, one = (check("policy-regret", "--no-report", "--jobs", jobs) for jobs in (2, 1))
    yield Figure("policy-regret, standard, no report, 2 jobs", two.seconds, one.seconds, "1 job")
