"""Re-check a stored witness against the claim's source, as the judge would. No other is sought."""

from dataclasses import replace
from functools import partial

from flint import arb, fmpq

from theorycheck.arithmetic import exact_mode
from theorycheck.claims import witnesses
from theorycheck.claims.floats import INNER_PRECISION
from theorycheck.claims.loading import activate
from theorycheck.claims.paper import Claim
from theorycheck.decide.certificate import Certificate
from theorycheck.decide.exact_run import exact_run
from theorycheck.decide.invented import with_family_of
from theorycheck.decide.judge import certify
from theorycheck.decide.limits import find_limit
from theorycheck.decide.plain_run import in_numpy
from theorycheck.decide.recompiling import recompiled
from theorycheck.decide.statements import Question
from theorycheck.decide.trials import FALSE_ALARM_RATE, replayed
from theorycheck.errors import InputError
from theorycheck.results import ClaimResult, Limit, Sides, Trials, Witness

_NOT_A_VIOLATION = {
    "holds": "the claim holds at the witness",
    "rejected": "the witness does not meet the claim's hypotheses",
    "undefined": "the claim is undefined at the witness",
    "sampled": "the trial has too many outcomes to enumerate",
    "unknown": "the exact run failed: ",
    "disputed": "the two runs differ: ",
}


def _same_number(stored: str, found: str, is_rough: bool) -> bool:
    """Equal, or where one is an enclosure, compatible."""
    if stored == found or not (is_rough or "[" in stored + found):
        return stored == found
    try:
        with exact_mode():
            a, b = (arb(text if "[" in text else fmpq(text)) for text in (stored, found))
            room = INNER_PRECISION * abs(b).max(1) if is_rough else 0
            return bool(a.overlaps(b + arb(0, room)))
    except (ValueError, ZeroDivisionError):
        return False


def _no_violation(certificate: Certificate) -> str:
    if certificate.is_at_edge:
        return "the claim holds at the witness, with the bound's logarithms read as at least 1"
    needs_why = certificate.status in ("unknown", "disputed")
    return _NOT_A_VIOLATION[certificate.status] + certificate.why * needs_why


def _other_sides(certificate: Certificate, stored: Sides | None) -> str | None:
    if not certificate.entries:
        return _no_violation(certificate)
    if stored is None:
        return "the results hold no sides for the witness"
    found = certificate.sides()
    # On another machine, an inner search ends at slightly different points.
    same = partial(_same_number, is_rough=certificate.question.findings is not None)
    if same(stored.lhs, found.lhs) and same(stored.rhs, found.rhs):
        return None
    return (
        f"the witness gives {found.lhs} and {found.rhs}, "
        f"but the results say {stored.lhs} and {stored.rhs}"
    )


def _verify_instance(question: Question, stored: Sides | None) -> str | None:
    certificate = certify(question)
    if certificate.status != "violated":
        return _no_violation(certificate)
    return _other_sides(certificate, stored)


def _verify_trials(question: Question, trials: Trials) -> str | None:
    failures = sorted(set(trials.failures))
    if not failures or failures[0] < 0 or failures[-1] >= trials.count or trials.seed < 0:
        return "the recorded failures are not trials of the test"
    certificate = replayed(question, trials.part, trials.seed, trials.count, failures, level=1)
    found = certificate.trials
    if missing := set(failures) - set(found.failures if found else []):
        return f"trial {min(missing)} does not fail when it is replayed"
    assert found is not None
    if found.allowed != trials.allowed:
        return f"the witness allows a share {found.allowed} of failures, not {trials.allowed}"
    if found.p_value > FALSE_ALARM_RATE:
        return "the recorded failures are too few to refute the claim"
    return _other_sides(certificate, trials.first_failure)


def _verify_limit(question: Question, limit: Limit | None, stored: Sides | None) -> str | None:
    claim = question.claim
    found = find_limit(claim) if claim.family else None
    if found and found.certificate and found.certificate.status == "disputed":
        return _no_violation(found.certificate)
    if not (found and found.certificate and limit):
        return "the ratio does not diverge along the claim's family"
    member = found.members.get(limit.k)
    witness = witnesses.write(claim.space, question.instance)
    if member is None or witnesses.write(claim.space, member.question.instance) != witness:
        return f"the witness is not the family's member at k = {limit.k}"
    return _other_sides(member, stored)


def _verify(claim: Claim, result: ClaimResult, witness: Witness) -> str | None:
    claim = with_family_of(claim, result)
    is_member = bool(claim.family and (result.limit or result.found_by == "supplied"))
    space = recompiled(claim).space
    instance = witnesses.read(space, witness, unbounded=is_member)
    question = Question(claim, instance, is_member=is_member)
    if result.verdict != "refuted":
        return _other_sides(exact_run(question), result.sides)
    if result.evidence == "limit":
        return _verify_limit(question, result.limit, result.sides)
    if result.evidence == "statistical" and result.trials:
        return _verify_trials(question, result.trials)
    problem = _verify_instance(question, result.sides)
    if problem or result.worst is None or result.worst.witness == witness:
        return problem
    worst = witnesses.read(space, result.worst.witness, unbounded=is_member)
    problem = _verify_instance(replace(question, instance=worst), result.worst.sides)
    return problem and f"the worst witness: {problem}"


def has_witness(result: ClaimResult) -> bool:
    """Whether there is anything to re-check: a refutation, or a suspicion with exact sides."""
    is_exact = result.sides is not None and result.trials is None
    return result.verdict == "refuted" or (result.verdict == "suspicious" and is_exact)


def verify_claim(claim: Claim, result: ClaimResult) -> str | None:
    """What is wrong with the stored witness, or None if it stands."""
    if not has_witness(result):
        return None
    if result.witness is None:
        return "a refutation without a witness"
    activate(claim.paper)
    try:
        with in_numpy():
            return _verify(claim, result, result.witness)
    except InputError as error:
        return str(error)
