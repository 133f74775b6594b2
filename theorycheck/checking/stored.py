"""A witness from an earlier run outranks a later search that found none."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from theorycheck.checking import verdicts
from theorycheck.checking.families import case_of
from theorycheck.checking.ledger import Case
from theorycheck.claims import witnesses
from theorycheck.claims.loading import activate
from theorycheck.claims.paper import Claim
from theorycheck.decide.invented import find_invented_limit
from theorycheck.decide.judge import certify
from theorycheck.decide.limits import Divergence, find_limit
from theorycheck.decide.plain_run import in_numpy
from theorycheck.decide.recompiling import recompiled
from theorycheck.decide.statements import Question
from theorycheck.decide.trials import FALSE_ALARM_RATE, replayed
from theorycheck.errors import InputError
from theorycheck.results import ClaimResult
from theorycheck.search.candidates import Candidate

_REMARK = "An earlier run found the witness, and it still stands. This run found none itself."


def _heard_again(claim: Claim, earlier: ClaimResult) -> Iterator[Case]:
    """The smallest witness, then the worst."""
    found_by = earlier.found_by or "search"
    if earlier.limit:
        if found_by == "search":
            found = find_invented_limit(claim, earlier.limit.instance)
        else:
            found = find_limit(claim) if claim.family else Divergence()
        if case := case_of(found, found_by):
            yield case
        return
    is_member = claim.family is not None and found_by == "supplied"
    for witness in (earlier.witness, earlier.worst and earlier.worst.witness):
        # The claim's domains may have changed.
        with suppress(InputError):
            instance = witnesses.read(recompiled(claim).space, witness, unbounded=is_member)
            question = Question(claim, instance, is_member=is_member)
            if trials := earlier.trials:
                test = trials.part, trials.seed, trials.count, trials.failures
                certificate = replayed(question, *test, FALSE_ALARM_RATE)
            else:
                certificate = certify(question)
            yield Case(Candidate(instance, found_by), certificate)


def with_stored_witness(claim: Claim, weaker: ClaimResult, earlier: ClaimResult) -> ClaimResult:
    """A refutation, if the earlier one's witness refutes the claim as it is now; else `weaker`."""
    activate(claim.paper)
    with in_numpy():
        cases = [case for case in _heard_again(claim, earlier) if case.refutes]
        if not cases:
            return weaker
        result = verdicts.with_script(
            verdicts.refutation(cases[0], cases[-1], earlier.kind), cases[0]
        )
    return replace(
        result,
        reason=f"{result.reason} {_REMARK}",
        remarks=[*result.remarks, _REMARK],
        evaluations=earlier.evaluations,
        counts=earlier.counts,
        ranges=earlier.ranges,
    )
