"""Witnesses that a person can check: a clear margin, few values, a pattern, and bounded work."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import theorycheck as tc
from theorycheck.checking import Settings, check
from theorycheck.checking.inquiry import Inquiry
from theorycheck.checking.polishing import plainest_and_worst
from theorycheck.checking.reasons import approximate
from theorycheck.claims.loading import load_paper
from theorycheck.claims.space import Point
from theorycheck.decide.plain_run import in_numpy
from theorycheck.decide.verify import verify_claim
from theorycheck.search import plainer
from theorycheck.search.candidates import Candidate
from theorycheck.search.work import has_few_outcomes, numbers_drawn


@pytest.fixture
def claims():
    paper = load_paper(Path(__file__).parents[1] / "papers" / "plain_witnesses.py")
    return {claim.name: claim for claim in paper.claims}


def numbers(stored):
    return [Fraction(text) for text in np.ravel(stored)]


def ratio(result):
    return approximate(result.sides.lhs) / approximate(result.sides.rhs)


def test_a_sequence_gets_its_formula_and_a_clear_margin(claims):
    result = check(claims["weighted_gradients"])
    g = np.array(numbers(result.witness["g"]), dtype=float)
    assert abs(g - np.arange(1, len(g) + 1) ** -0.5).max() <= 0.005 + 1e-12
    assert ratio(result) > 1.04 and len(g) <= 64
    assert "1/sqrt(t) rounded to 2 decimal places" in result.pattern
    assert not verify_claim(claims["weighted_gradients"], result)


def test_a_matrix_has_few_values(claims):
    result = check(claims["longest_row"], effort="quick")
    assert {abs(x) for x in numbers(result.witness["A"])} == {1}
    assert result.witness["n"] == 5


@pytest.mark.parametrize("seed", range(3))
def test_laws_are_in_small_fractions(claims, seed):
    result = check(claims["divergence_triangle"], effort="quick", seed=seed)
    assert result.witness["n"] == 2 and ratio(result) > 1.05
    assert max(x.denominator for name in "pqr" for x in numbers(result.witness[name])) <= 10


def test_a_round_value_that_fails_by_rounding_alone_is_passed_over(claims):
    result = check(claims["false_only_off_a_tie"], effort="quick")
    x = Fraction(result.witness["x"])
    assert Fraction(1, 10) < x < Fraction(12, 100) and x.denominator <= 100


def test_a_domain_of_ones_own_is_rounded_by_its_snap(claims):
    x = numbers(check(claims["uneven_steps"], effort="quick").witness["x"])
    assert x == sorted(x) and max(each.denominator for each in x) <= 10


def test_a_narrow_violation_is_widened_and_rounded_within_the_budget(claims):
    inquiry = Inquiry(claims["cyclic_sum"], Settings(), 0)
    cube = np.array([0, 42, 2, 42, 4, 41, 5, 39, 4, 38, 2, 38, 0, 40]) / 43.21
    point = Point(claims["cyclic_sum"].space.layout({"n": 14}), cube)
    with in_numpy():
        first = inquiry.judge(Candidate(inquiry.probe.freeze(point), point=point))
        plainest, _ = plainest_and_worst(inquiry, first)
    assert plainest.refutes and inquiry.probe.spent < inquiry.search.budget
    assert plainest.certificate.closest.closeness() > first.certificate.closest.closeness()
    assert max(x.as_fraction().denominator for x in plainest.candidate.instance["x"]) <= 100


def test_a_heavy_trial_is_shrunk_on_few_trials(claims):
    inquiry = Inquiry(claims["largest_deviation"], Settings(), 0)
    probe = inquiry.probe
    point = Point(probe.space.layout({"n": 150}), np.linspace(0.3, 0.7, 100))
    instance = inquiry.search.nominees._shrunk(point, 0)
    assert probe.counts.trials < 5000
    assert len(set(map(str, instance["p"]))) == 1 and instance["n"] < 150


def test_a_mean_moves_to_where_it_can_be_enumerated(claims):
    inquiry = Inquiry(claims["largest_surprise"], Settings(), 0)
    point = Point(inquiry.probe.space.smallest(), np.linspace(0.1, 0.3, 30))
    with in_numpy():
        assert not inquiry.judge(Candidate(inquiry.probe.freeze(point))).refutes
        assert inquiry.judge(Candidate(inquiry.search.nominees._shrunk(point, 0))).refutes


def test_a_huge_number_is_a_power_of_ten(claims):
    assert check(claims["below_a_huge_number"], effort="quick").witness["x"].rstrip("0") == "1"


def test_the_work_of_a_trial_is_read_off_its_draws(claims):
    probe = Inquiry(claims["largest_deviation"], Settings(), 0).probe
    floats = {"n": 1, "p": np.where(np.arange(100) < 10, 0.5, 0)}
    assert numbers_drawn(probe, floats) == 200
    assert has_few_outcomes(probe, floats, 1024) and not has_few_outcomes(probe, floats, 1023)


@pytest.mark.parametrize(
    "domain, is_member",
    [
        (tc.Real(0.2, 0.9, shape=(3, 3), open=True), lambda x: 0.2 < x.min() <= x.max() < 0.9),
        (tc.Index(2, shape=(3, 3)), lambda x: set(x.flat) <= {0, 1}),
        (tc.Simplex(3, 3), lambda x: x.min() >= 0 and np.allclose(x.sum(axis=1), 1)),
        (tc.Ball(3, 3), lambda x: np.linalg.norm(x, axis=1).max() < 1 + 1e-12),
        (tc.PSD(3), lambda x: (x == x.T).all() and np.linalg.eigvalsh(x)[0] > -1e-12),
    ],
)
def test_no_proposal_leaves_its_domain(domain, is_member):
    [values] = domain.decode(np.random.default_rng(0).random((1, 3, 3)), {}).astype(float)
    proposals = [*plainer.constants(domain, values, {}), *plainer.shapes(values), -values]
    proposals += [x for way in plainer.COARSE for x in plainer.rounded(domain, values, way)]
    admitted = [x for each in proposals for x in plainer.members(domain, each, {})]
    assert admitted and all(map(is_member, admitted)) and not all(map(is_member, proposals))
