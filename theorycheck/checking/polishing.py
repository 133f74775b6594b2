"""From any counterexample to the one that is shown, and to the worst one."""

from collections.abc import Iterable
from dataclasses import replace

from theorycheck.checking.inquiry import Inquiry
from theorycheck.checking.ledger import Case
from theorycheck.claims.space import Instance
from theorycheck.search import shrinking
from theorycheck.search.candidates import Candidate


def plainest_and_worst(inquiry: Inquiry, first: Case) -> tuple[Case, Case]:
    probe, point = inquiry.probe, first.candidate.point
    if point is None or inquiry.search.is_exhaustive or first.certificate.trials:
        return first, first

    def first_refuting(candidates: Iterable[Candidate]) -> Case | None:
        return next((case for case in map(inquiry.judge, candidates) if case.refutes), None)

    budget, probe.listeners = max(inquiry.search.budget / 2, 300), []
    worst = first_refuting(shrinking.worse(probe, point, budget / 3)) or first
    # The first violation found is often the simplest; a faint one needs the room of the worst.
    starts = [point, worst.candidate.point or point]
    if shrinking.is_faint(probe, point):
        starts.reverse()

    def refutes(instance: Instance) -> bool:
        return inquiry.judge(replace(first.candidate, instance=instance)).refutes

    shrunk = (shrinking.smaller(probe, start, 2 * budget / 3, refutes) for start in starts)
    smallest = first_refuting(each for group in shrunk for each in group) or worst
    return smallest, max(smallest, worst, key=lambda each: each.certificate.closest.closeness())
