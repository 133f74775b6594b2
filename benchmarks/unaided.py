"""How many of the bundled refutations the search finds with nothing supplied."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial

import theorycheck as tc
from benchmarks.measure import Figure
from theorycheck.claims.loading import load_paper


@cache
def refutable(paper: str) -> list[tc.Claim]:
    claims = load_paper(paper).claims
    return [claim for claim in claims if claim.expect == "refuted" and claim.space.variables]


def verdict(paper: str, index: int) -> str:
    return tc.check(refutable(paper)[index], search_only=True).verdict


def run() -> Iterator[Figure]:
    refuted = total = 0
    for paper in ("policy-regret", "low-rank"):
        claims = refutable(paper)
        with ProcessPoolExecutor() as pool:
            verdicts = list(pool.map(partial(verdict, paper), range(len(claims))))
        left = [f"{c.name}:{v}" for c, v in zip(claims, verdicts, strict=True) if v != "refuted"]
        found = len(claims) - len(left)
        yield Figure(
            f"{paper}: refuted, of {len(claims)}", found, unit="claims", note=" ".join(left)
        )
        refuted, total = refuted + found, total + len(claims)
    yield Figure("both", 100 * refuted / total, unit="%", note="target: 80")
