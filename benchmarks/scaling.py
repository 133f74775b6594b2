"""Ten times the claims, or the evaluations, should take about ten times as long or less."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Figure, Usage, theorycheck
from theorycheck.runs.files import find_results, read_results

PAPER = """
import theorycheck as tc

paper = tc.Paper("Many claims")

for number in range({claims}):

    @paper.claim(f"Lemma {{number}}", name=f"pinsker_{{number}}")
    @tc.forall(n=tc.Size(2, 5), p=tc.Simplex("n"), q=tc.Simplex("n"))
    def pinsker(p, q):
        return tc.ge(tc.kl(p, q), 2 * tc.tv(p, q) ** 2)
"""


def run() -> Iterator[Figure]:
    few, _ = _check(claims=20, effort="quick")
    many, _ = _check(claims=200, effort="quick")
    yield from _figures("200 claims", many, "20 claims", few)

    short, evaluations = _check(claims=2, effort="standard")
    long, more_evaluations = _check(claims=2, effort="thorough")
    yield from _figures(f"{more_evaluations:,} evaluations", long, f"{evaluations:,}", short)


def _check(claims: int, effort: str) -> tuple[Usage, int]:
    """What a run with one job takes, and how many evaluations it makes."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "many.py")
        file.write_text(PAPER.format(claims=claims))
        options = ["--effort", effort, "--jobs", 1, "--no-report", "--out", folder]
        usage = theorycheck("check", file, *options)
        results = read_results(find_results(Path(folder))[0])
    return usage, sum(claim.evaluations for claim in results.claims)


def _figures(name: str, large: Usage, small_name: str, small: Usage) -> Iterator[Figure]:
    yield Figure(name, large.seconds, small.seconds, small_name)
    yield Figure("  peak memory", large.megabytes, small.megabytes, small_name, unit="MB")
