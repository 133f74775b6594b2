"""The judge on integrals, and on means over continuous draws."""

import numpy as np
import pytest
from scipy.special import ndtri

import theorycheck as tc
from theorycheck.arithmetic.integration.estimates import Divergent
from theorycheck.arithmetic.mode import current_run, tally
from theorycheck.claims.averages import estimated, gauss, integrated
from theorycheck.decide.judge import acquit, certify


def mean(trial):
    return lambda c: tc.in_expectation(lambda draw: trial(draw, c))


@pytest.mark.parametrize(
    ("trial", "value"),
    [
        (lambda draw: draw.normal() ** 4, 3),
        (lambda draw: draw.uniform() ** 2, 1 / 3),
        (lambda draw: abs(draw.normal()), np.sqrt(2 / np.pi)),
        (lambda draw: draw.uniform() * draw.uniform() ** 2, 1 / 6),
        (lambda draw: draw.bernoulli(0.25) * (draw.normal() + 2), 0.5),
    ],
)
def test_a_mean_is_decided_to_five_digits(ask, trial, value):
    claim = mean(lambda draw, c: tc.le(trial(draw), c))
    assert certify(ask(claim, c=f"{value + 1e-5:.7f}")).status == "holds"
    below = certify(ask(claim, c=f"{value - 1e-5:.7f}"))
    assert (below.status, below.evidence) == ("violated", "interval")


def test_each_side_of_each_relation_is_averaged(ask):
    def trial(draw, c):
        u = draw.uniform()
        powers = u ** np.arange(1, 4)
        return [tc.le(powers, c, trivial=8 * u), tc.psd(np.array([[1, u], [u, u * u]]))]

    bound, matrix = certify(ask(mean(trial), c=1)).relations
    numbers = [x.approximately() for x in (*bound.lhs, bound.trivial, *matrix.matrix.flat)]
    assert numbers == pytest.approx([1 / 2, 1 / 3, 1 / 4, 4, 1, 1 / 2, 1 / 2, 1 / 3])
    assert str(bound.rhs) == "1" and matrix.lhs > 0


@pytest.mark.parametrize(
    ("kind", "moments"), [("normal", [1, 0, 1, 0, 3]), ("uniform", [1, 1 / 2, 1 / 3, 1 / 4, 1 / 5])]
)
def test_gausss_nodes_give_the_moments(kind, moments):
    nodes, weights = gauss.__wrapped__(kind, 3)
    assert weights @ nodes[:, None] ** np.arange(5) == pytest.approx(moments)


def test_floats_take_few_nodes_for_two_smooth_draws_and_more_for_a_kink():
    def of(function):
        calls = tally.calls
        found = integrated(lambda draw: tc.le(function(draw.normal(), draw.uniform()), 9))
        return found[0].lhs, tally.calls - calls

    value, calls = of(lambda z, u: z * z * u)
    assert value == pytest.approx(0.5) and 2000 < calls < 3000
    assert estimated(lambda u, v: np.array(abs(u - 0.5)), ["uniform"] * 2) == pytest.approx(0.25)


def test_a_mean_that_diverges_has_no_estimate():
    with pytest.raises(Divergent, match="the mean may diverge"):
        estimated(lambda u: np.array(1 / u**2), ["uniform"])


def test_an_exact_equality_is_not_violated(ask):
    for claim in (
        mean(lambda draw, c: tc.eq(c * draw.normal() ** 2, c)),
        lambda c: tc.eq(tc.integral(np.exp, 0, c), np.expm1(c)),
    ):
        assert certify(ask(claim, c=2)).status == "holds"


def test_a_tie_that_steers_the_run_is_not_decided(ask):
    def claim(c):
        return tc.le(tc.integral(lambda x: x, 0, c) == 2, 0)

    certificate = certify(ask(claim, c=2))
    assert certificate.status == "unknown" and "12 digits" in certificate.why


@pytest.mark.parametrize(
    "claim",
    [
        mean(lambda draw, c: tc.le(draw.normal(3).sum(), c)),
        mean(lambda draw, c: tc.le(draw.normal() + draw.uniform() + draw.normal(), c)),
        mean(lambda draw, c: tc.lesssim(draw.uniform(), c + 1)),
        mean(lambda draw, c: (tc.le if (u := draw.uniform()) < 0.5 else tc.ge)(u, c)),
        mean(lambda draw, c: tc.le(np.ones(1 + (draw.uniform() < 0.5)), c)),
        mean(lambda draw, c: tc.le(draw.normal() + draw.binomial(30, 0.5), c)),
        lambda c: tc.with_probability(0.9, lambda draw: tc.le(draw.normal(), c)),
    ],
)
def test_other_trials_are_left_to_sampling(ask, claim):
    assert certify(ask(claim, c=-1)).status == "sampled"


def test_a_mean_that_has_an_enclosure_stays_in_the_certificate(ask):
    def claim(c):
        return [tc.in_expectation(lambda draw: tc.le(draw.uniform(), 1)), tc.le(c, 1)]

    assert certify(ask(claim, c=2)).closest.part == 1


def test_a_mean_with_no_enclosure_hides_no_other_violation(ask):
    def claim(c):
        return [tc.le(c, 1), tc.in_expectation(lambda draw: tc.le(ndtri(draw.uniform()), 1))]

    assert certify(ask(claim, c=2)).status == "violated"
    certificate = certify(ask(claim, c=0))
    assert certificate.status == "unknown" and "no enclosure" in certificate.why


def rough_integral():
    """50, enclosed as about 42 +/- 10."""
    return tc.integral(lambda x: (1 - x) ** -0.98, 0, 1)


def test_floats_need_only_lie_in_a_wide_enclosure(ask):
    def claim(c):
        return tc.le(rough_integral() if current_run() else 50 + c, 10)

    assert certify(ask(claim, c=0)).status == "violated"
    assert certify(ask(claim, c=3)).status == "disputed"


def test_a_wide_enclosure_explains_no_violation_away(ask):
    certificate = acquit(certify(ask(lambda c: tc.ge(rough_integral(), 50 + c), c="1/1000000")))
    assert certificate.status == "unknown" and "too wide" in certificate.why
