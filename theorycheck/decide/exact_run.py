"""The first of the two runs: the recompiled claim, in exact arithmetic."""

from theorycheck.arithmetic import exact_mode
from theorycheck.arithmetic.mode import PRECISIONS, Run, Uncertifiable, Undecided
from theorycheck.arithmetic.recompile.modules import explain
from theorycheck.claims import witnesses
from theorycheck.claims.floats import means_undefined
from theorycheck.claims.relations import Rejected
from theorycheck.decide.certificate import Certificate, Status
from theorycheck.decide.entries import closest, entries_of, relations_of
from theorycheck.decide.inner.confirming import confirmed, with_findings
from theorycheck.decide.recompiling import UsersState, recompiled
from theorycheck.decide.statements import Question, Stated, stated_by
from theorycheck.errors import InputError


def stated_exactly(question: Question) -> Stated:
    """What the recompiled claim states. Call it in exact mode."""
    claim = recompiled(question.claim)
    values = witnesses.with_indices(claim.space, question.instance)
    UsersState.may_hold_findings |= question.findings is not None
    with question.following():
        return stated_by(claim, values, question.trial, question.integrates)


def judged(question: Question, stated: Stated) -> Certificate:
    relations = relations_of(stated.statements)
    nearest = (closest(entries_of(relation, part)) for part, relation in enumerate(relations))
    entries = [entry for entry in nearest if entry]
    status: Status = "violated" if any(entry.fails for entry in entries) else "holds"
    if stated.is_partial and status == "holds":
        return Certificate(question, "sampled")
    if not entries:
        return Certificate(question, "rejected")
    return Certificate(question, status, "", relations, entries, stated.quantities)


def attempt(question: Question, run: Run, precision: int) -> Certificate:
    """One exact run at one precision. Raises Undecided if more precision might help."""
    space = recompiled(question.claim).space
    try:
        with exact_mode(run, precision):
            beyond = witnesses.require_sizes(space, question.instance, unbounded=question.is_member)
            witnesses.require_member(space, question.instance)
            certificate = judged(question, stated_exactly(question))
            certificate.beyond = beyond
    except Undecided as error:
        if not run.has_rounded_data:
            raise
        advice = "what `simulate` returns is rounded, so let it return whole numbers as ints"
        advice = "an integral is enclosed to 12 digits at best" if run.has_integrated else advice
        certificate = Certificate(question, "unknown", f"{explain(error)}; {advice}")
    except Rejected:
        certificate = Certificate(question, "rejected")
    except Exception as error:
        why = explain(error)
        if not isinstance(error, Uncertifiable | InputError):
            why += "; write this line with NumPy's or theorycheck's own functions"
        certificate = Certificate(
            question, "undefined" if means_undefined(error) else "unknown", why
        )
    certificate.run, certificate.precision = run, precision
    return certificate


def exact_run(question: Question) -> Certificate:
    """Decide the domains, the hypotheses and the conclusion, at the precision that they need."""
    UsersState.clear_of_findings()
    first, *higher = PRECISIONS
    tries = [(first, False), *((precision, ties) for precision in higher for ties in (False, True))]
    why = ""
    for precision, allow_ties in tries:
        try:
            run = Run(allow_ties, has_findings=question.findings is not None)
            certificate = attempt(question, run, precision)
        except Undecided as error:
            why = explain(error)
            continue
        if run.needs_findings:
            return exact_run(with_findings(question))
        # Two balls that were taken as equal may differ, and then the run took the wrong branch.
        if certificate.status == "violated" and certificate.run.assumed_tie:
            return Certificate(question, "unknown", f"{why}; write the tie in a rational form")
        if certificate.status == "violated" and run.has_findings:
            return confirmed(certificate)
        return certificate
    return Certificate(question, "unknown", why)
