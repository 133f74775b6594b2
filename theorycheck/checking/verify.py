"""Re-check a stored witness against the claim's source. There is no search."""

import warnings
from fractions import Fraction

import numpy as np
from flint import arb

from theorycheck.arithmetic import exact_mode
from theorycheck.checking import families
from theorycheck.checking.certify import Certificate, certify, recompiled
from theorycheck.checking.probability import allowed_failure, binomial_tail, replay
from theorycheck.checking.settings import FALSE_ALARM_RATE
from theorycheck.claims import witnesses
from theorycheck.claims.loading import activate
from theorycheck.claims.paper import Claim
from theorycheck.claims.space import Instance
from theorycheck.errors import InputError
from theorycheck.results import ClaimResult, Sides, Trials

_NOT_A_VIOLATION = {
    "holds": "the claim holds at the witness",
    "rejected": "the witness does not meet the claim's hypotheses",
    "undefined": "the claim is undefined at the witness",
    "sampled": "the trial has too many outcomes to enumerate",
}


def _same_number(stored: str, found: str) -> bool:
    if not (stored.startswith("[") and found.startswith("[")):
        return stored == found
    try:
        with exact_mode():
            return bool(arb(stored).overlaps(arb(found)))
    except ValueError:
        return False


def _mismatch(certificate: Certificate, stored: Sides | None, *, must_fail: bool) -> str | None:
    if not certificate.entries or (must_fail and certificate.status != "violated"):
        return _NOT_A_VIOLATION.get(certificate.status, f"the exact run failed: {certificate.why}")
    if stored is None:
        return "the results hold no sides for the witness"
    found = certificate.sides()
    if _same_number(stored.lhs, found.lhs) and _same_number(stored.rhs, found.rhs):
        return None
    return (
        f"the witness gives {found.lhs} and {found.rhs}, "
        f"but the results say {stored.lhs} and {stored.rhs}"
    )


def _verify_trials(claim: Claim, instance: Instance, trials: Trials) -> str | None:
    failures = sorted(set(trials.failures))
    if not failures or failures[0] < 0 or failures[-1] >= trials.count or trials.seed < 0:
        return "the recorded failures are not trials of the test"
    for trial in failures:
        certificate = replay(claim, instance, trials.part, trials.seed, trial)
        if certificate.status != "violated":
            return f"trial {trial} does not fail when it is replayed"
        if trial == failures[0]:
            allowed: Fraction = allowed_failure(certificate)
            if problem := _mismatch(certificate, trials.first_failure, must_fail=True):
                return problem
    if str(allowed) != trials.allowed:
        return f"the witness allows a share {allowed} of failures, not {trials.allowed}"
    if binomial_tail(len(failures), trials.count, allowed) > FALSE_ALARM_RATE:
        return "the recorded failures are too few to refute the claim"
    return None


def _verify_limit(claim: Claim, instance: Instance, result: ClaimResult) -> str | None:
    evidence = families.find_limit(claim)[0] if claim.family else None
    if not (evidence and evidence.limit and result.limit):
        return "the ratio does not diverge along the claim's family"
    if witnesses.write(claim.space, evidence.instance) != witnesses.write(claim.space, instance):
        return f"the witness is not the family's member at k = {evidence.limit.k}"
    return _mismatch(evidence.certificate, result.sides, must_fail=False)


def _verify(claim: Claim, result: ClaimResult) -> str | None:
    if result.witness is None:
        return "a refutation without a witness"
    space = recompiled(claim).space
    is_member = claim.family is not None and result.found_by == "supplied"
    instance = witnesses.read(space, result.witness, unbounded=is_member)
    if result.verdict != "refuted":
        return _mismatch(certify(claim, instance), result.sides, must_fail=False)
    if result.evidence == "limit":
        return _verify_limit(claim, instance, result)
    if result.evidence == "statistical" and result.trials:
        return _verify_trials(claim, instance, result.trials)
    problem = _mismatch(certify(claim, instance), result.sides, must_fail=True)
    if problem or result.worst is None or result.worst.witness == result.witness:
        return problem
    worst = certify(claim, witnesses.read(space, result.worst.witness, unbounded=is_member))
    problem = _mismatch(worst, result.worst.sides, must_fail=True)
    return problem and f"the worst witness: {problem}"


def has_witness(result: ClaimResult) -> bool:
    """Whether there is anything to re-check: a refutation, or a suspicion with exact sides."""
    return result.verdict == "refuted" or (result.verdict == "suspicious" and bool(result.sides))


def verify_claim(claim: Claim, result: ClaimResult) -> str | None:
    """What is wrong with the stored witness, or None if it stands."""
    if not has_witness(result):
        return None
    activate(claim.paper)
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        try:
            return _verify(claim, result)
        except InputError as error:
            return str(error)
