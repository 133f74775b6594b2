"""A stored refutation stands only if the judge would make it again."""

from fractions import Fraction as F

import numpy as np
import pytest
from msgspec.structs import replace

import theorycheck as tc
from theorycheck.arithmetic.mode import current_run
from theorycheck.claims import witnesses
from theorycheck.decide.judge import certify
from theorycheck.decide.limits import find_limit
from theorycheck.decide.trials import FALSE_ALARM_RATE, binomial_test
from theorycheck.decide.verify import verify_claim
from theorycheck.results import ClaimResult, Example, Sides


def stored(certificate):
    claim = certificate.question.claim
    return ClaimResult(
        name=claim.name,
        label=claim.label,
        verdict="refuted",
        evidence=certificate.evidence,
        found_by="supplied" if certificate.limit else "search",
        witness=witnesses.write(claim.space, certificate.question.instance),
        sides=certificate.sides(),
        limit=certificate.limit,
        trials=certificate.trials,
    )


def sides(lhs, rhs):
    return Sides(relation="<=", lhs=lhs, rhs=rhs)


def at_most_one(x):
    tc.assume(x > -1)
    return tc.le(x / (x != 0), 1)


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({}, None),
        ({"worst": Example(witness={"x": "3"}, sides=sides("3", "1"))}, None),
        ({"witness": {"x": "7/3"}, "sides": sides("[2.3 +/- 0.1]", "1")}, None),
        ({"verdict": "suspicious", "witness": {"x": "1"}, "sides": sides("1", "1")}, None),
        ({"verdict": "suspicious", "witness": None, "sides": None}, None),
        ({"verdict": "survived", "witness": None}, None),
        ({"witness": None}, "without a witness"),
        ({"witness": {"x": "1"}, "sides": sides("1", "1")}, "the claim holds"),
        ({"witness": {"x": "-2"}}, "hypotheses"),
        ({"witness": {"x": "0"}}, "undefined"),
        ({"witness": {"x": "11"}}, "outside its domain"),
        ({"sides": None}, "no sides"),
        ({"sides": sides("3", "1")}, "gives 2 and 1, but the results say 3 and 1"),
        ({"sides": sides("2", "0")}, "the results say 2 and 0"),
        ({"sides": sides("[2.5 +/- 0.1]", "1")}, "the results say"),
        ({"sides": sides("[two]", "1")}, "the results say"),
        ({"worst": Example(witness={"x": "1"}, sides=sides("1", "1"))}, "worst witness: the claim"),
        ({"worst": Example(witness={"x": "3"}, sides=sides("4", "1"))}, "worst witness: the wit"),
        ({"verdict": "suspicious", "sides": sides("3", "1")}, "the results say"),
        ({"verdict": "suspicious", "witness": {"x": "-2"}}, "hypotheses"),
        ({"evidence": "limit"}, "does not diverge"),
    ],
)
def test_a_witness_is_checked_with_its_sides(ask, changes, problem):
    question = ask(at_most_one, x=2)
    found = verify_claim(question.claim, replace(stored(certify(question)), **changes))
    assert problem in found if problem else found is None


def test_an_irrational_side_is_compared_as_an_enclosure(ask):
    question = ask(lambda x: tc.le(np.sqrt(x), 1), x=2)
    result = stored(certify(question))
    assert verify_claim(question.claim, result) is None
    assert (
        verify_claim(question.claim, replace(result, sides=sides("[1.41 +/- 0.01]", "1"))) is None
    )
    for wrong in ("7/5", "1/0"):
        assert "results say" in verify_claim(
            question.claim, replace(result, sides=sides(wrong, "1"))
        )


@pytest.mark.parametrize(
    ("function", "problem"),
    [
        (lambda x: tc.le(x if current_run() else 0, 1), "the two runs differ: the exact run gives"),
        (lambda x: tc.le(np.random.rand(), 1), "the exact run failed: test_verify.py"),
        (lambda x: tc.lesssim(1, np.log(x / 2)), "logarithms read as at least 1"),
    ],
)
def test_the_judges_doubts_are_passed_on(ask, function, problem):
    result = stored(certify(ask(at_most_one, x=2)))
    assert problem in verify_claim(ask(function, x=2).claim, result)


def test_only_a_member_of_the_family_may_pass_a_sizes_range(claim_of):
    plain = claim_of(lambda n: tc.le(n, 1), n=tc.Size(1, 3))
    with_family = claim_of(plain.function, lambda k: {"n": k}, n=tc.Size(1, 3))
    result = ClaimResult(name="", label="", verdict="refuted", found_by="supplied")
    result.witness, result.sides = {"n": 4}, sides("4", "1")
    result.worst = Example(witness={"n": 5}, sides=sides("5", "1"))
    assert verify_claim(with_family, result) is None
    assert "not from 1 to 3" in verify_claim(plain, result)
    assert "not from 1 to 3" in verify_claim(with_family, replace(result, found_by="search"))


@pytest.fixture
def along(claim_of):
    return lambda function: claim_of(function, lambda k: {"n": k}, n=tc.Size(1, 10))


@pytest.fixture
def by_limit(along):
    claim = along(lambda n: tc.lesssim(1000 * n, 1))
    return claim, stored(find_limit(claim).certificate)


def test_a_limit_is_found_again(by_limit):
    claim, result = by_limit
    assert verify_claim(claim, result) is None
    assert "does not diverge" in verify_claim(claim, replace(result, limit=None))
    assert "results say" in verify_claim(claim, replace(result, sides=sides("1", "1")))


def test_the_witness_of_a_limit_is_its_member(by_limit):
    claim, result = by_limit
    for k in (2, 3):
        moved = replace(result, limit=replace(result.limit, k=k))
        assert f"not the family's member at k = {k}" in verify_claim(claim, moved)


@pytest.mark.parametrize(
    ("function", "problem"),
    [
        (lambda n: tc.lesssim(1000 * n, n), "does not diverge"),
        (lambda n: tc.lesssim(1000 * n, 1 if current_run() else n), "the two runs differ: at k"),
    ],
)
def test_a_limit_falls_although_its_witness_gives_the_same_sides(
    by_limit, along, function, problem
):
    _, result = by_limit
    assert result.witness == {"n": 1}
    assert problem in verify_claim(along(function), result)


def mostly_small(x):
    return tc.with_probability(0.99, lambda draw: tc.le(draw.uniform(), x))


@pytest.fixture
def by_trials(ask):
    question = ask(mostly_small, x=F(1, 2))
    return question.claim, stored(binomial_test(question, 0, 0, 10, FALSE_ALARM_RATE))


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({}, None),
        ({"failures": []}, "not trials of the test"),
        ({"failures": [-1, 0]}, "not trials of the test"),
        ({"failures": [0, 1, 10]}, "not trials of the test"),
        ({"seed": -1}, "not trials of the test"),
        ({"seed": 1}, "does not fail when it is replayed"),
        ({"part": 1}, "trial 0 does not fail when it is replayed"),
        ({"failures": list(range(10))}, "does not fail when it is replayed"),
        ({"failures": [0] * 10}, "too few"),
        ({"count": 1000}, "too few"),
        ({"allowed": "1/1000"}, "a share 1/100 of failures, not 1/1000"),
        ({"first_failure": sides("1", "1/2")}, "the results say"),
    ],
)
def test_recorded_trials_are_replayed(by_trials, changes, problem):
    claim, result = by_trials
    found = verify_claim(claim, replace(result, trials=replace(result.trials, **changes)))
    assert problem in found if problem else found is None


def test_a_statistical_refutation_needs_its_trials_and_a_suspicion_has_none_to_check(by_trials):
    claim, result = by_trials
    assert "too many outcomes" in verify_claim(claim, replace(result, trials=None))
    assert verify_claim(claim, replace(result, verdict="suspicious")) is None
