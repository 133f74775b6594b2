"""From any counterexample to the one that is shown, and to the worst one."""

from theorycheck.checking.inquiry import Inquiry
from theorycheck.checking.ledger import Case
from theorycheck.claims.space import Instance, Point
from theorycheck.decide.recompiling import recompiled
from theorycheck.search.candidates import Candidate
from theorycheck.search.classes.tabling import plain_instances
from theorycheck.search.legibility import CLEAR
from theorycheck.search.shrinking import Shrinker, worse
from theorycheck.search.work import Work, numbers_drawn

#: A draw that is enumerated takes as long as this many that are sampled.
_ENUMERATING = 4


def _with_tables(inquiry: Inquiry, first: Case, point: Point) -> tuple[Case, Case]:
    """A table cannot be shrunk entry by entry, so the answers in it are rounded."""
    claim = inquiry.claim
    top, roomy = inquiry.search.worst_cases.around(point)
    worst = inquiry.judge(Candidate(inquiry.probe.freeze(top)))
    instances = plain_instances(claim, recompiled(claim), roomy)
    cases = (inquiry.judge(Candidate(instance)) for instance in instances)
    plainest = next((case for case in cases if case.refutes), first)
    refuting = (case for case in (plainest, first, worst) if case.refutes)
    return plainest, max(refuting, key=lambda each: each.certificate.closest.closeness())


def plainest_and_worst(inquiry: Inquiry, first: Case) -> tuple[Case, Case]:
    probe, point = inquiry.probe, first.candidate.point
    if point is None or inquiry.search.is_exhaustive or first.certificate.trials:
        return first, first
    if probe.space.classes:
        return _with_tables(inquiry, first, point)
    budget, probe.listeners = max(inquiry.search.budget / 2, 300), []
    work = Work(probe, _ENUMERATING * numbers_drawn(probe, point.floats()), inquiry.search.swarm)

    def judged(candidate: Candidate) -> Case:
        work.charge_exact_run()
        return inquiry.judge(candidate)

    def refutes(instance: Instance) -> bool:
        return judged(Candidate(instance)).refutes

    cases = map(judged, worse(work, point, budget / 3))
    worst = next((case for case in cases if case.refutes), first)
    # The first violation found is often the simplest; a faint one needs the room of the worst.
    lead, rival = Shrinker(work, point), Shrinker(work, worst.candidate.point or point)
    if lead.room < CLEAR:
        lead, rival = rival, lead
    tidiers = [lead.plainest(budget / 2, climbs=True)]
    if not tidiers[0].is_easy and rival.start is not lead.start:
        tidiers.append(rival.plainest(budget / 6, climbs=False))
    plainest = judged(Candidate(min(tidiers, key=lambda each: each.effort).instance()))
    if not plainest.refutes:
        # Floats led the way onto a tie or into an ill-conditioned corner: check each step.
        careful = lead.plainest(budget / 2, climbs=False, refutes=refutes)
        plainest = judged(Candidate(careful.instance()))
    if not plainest.refutes:
        plainest = worst
    return plainest, max(plainest, worst, key=lambda each: each.certificate.closest.closeness())
