"""Neither run is believed against the other."""

import math
import sys
import warnings
from dataclasses import replace
from fractions import Fraction as F

import numpy as np
import pytest

import theorycheck as tc
from theorycheck.arithmetic.mode import current_run
from theorycheck.decide.judge import acquit, certify
from theorycheck.decide.statements import Trial


def either(exactly, plainly):
    return exactly if current_run() else plainly


def is_blurred():
    return bool(current_run() and current_run().blurred)


def cancelled(x):
    """x, of which floats keep three digits."""
    return (x + 1e13) - 1e13


def tie(x):
    """1, but 0 in floats at x = 1/10."""
    return int(x + 0.2 == 0.3)


# A violation in the exact run


@pytest.mark.parametrize(
    ("function", "why"),
    [
        (lambda x: tc.le(either(2, 0.5), 1), "the sides 2 and 1, and NumPy gives 0.5 and 1"),
        (lambda x: tc.le(1, either(0, 3)), "the sides 1 and 0, and NumPy gives 1 and 3"),
        (lambda x: tc.le(either(2, 2.00001), 1), "2 and 1, and NumPy gives 2.0000100000000001 and"),
        (lambda x: tc.le(either(200, 601 / 3), 1), "200 and 1, and NumPy gives 200.333 and 1"),
        (lambda x: tc.le(either(2, 3), either(1, 0)), "NumPy gives 3 and 0"),
        (lambda x: tc.le(either(2e-30, 0), 1e-30), "NumPy gives 0 and 1e-30"),
        (lambda x: tc.le(either(1 + 1e-8, 1), 1), "NumPy gives 1 and 1"),
        (lambda x: tc.eq(either(1 + 1e-8, 1 + 0.4e-8), 1), "NumPy gives 1.000000004"),
        (lambda x: tc.le(either(x + 1e-11, x), x), "NumPy gives 0.10000000000000001 and"),
        (lambda x: tc.le(either(np.inf, 2), 1), "the sides inf and 1, and NumPy gives 2 and 1"),
        (lambda x: tc.le(either(2, np.inf), 1), "NumPy gives inf and 1"),
        (lambda x: tc.le(either(np.inf, -np.inf), 1), "NumPy gives -inf and 1"),
        (lambda x: tc.le(either(2, np.nan), 1), "NumPy gives nan and 1"),
        (lambda x: tc.le([0, either(2, 0)], 1), "NumPy gives 0 and 1"),
        (lambda x: [tc.le(0, 1), tc.le(either(2, 0), 1)], "NumPy gives 0 and 1"),
        (lambda x: either(tc.le, tc.ge)(2, 1), "NumPy states other relations"),
        (lambda x: tc.le(either(2, [2]), 1), "sides of other shapes"),
        (lambda x: tc.assume(either(True, False)) or tc.le(2, 1), "NumPy finds a hypothesis unmet"),
        (lambda x: tc.le(either([2], [])[0], 1), "NumPy raises IndexError"),
        (lambda x: tc.le(2, 1) if current_run() else sys.exit(), "NumPy raises SystemExit"),
        (lambda x: tc.le(cancelled(x), 0.05), "NumPy gives 0.0996094 and 0.05"),
    ],
)
def test_a_violation_that_numpy_does_not_give_is_disputed(ask, function, why):
    certificate = certify(ask(function, x=F(1, 10)))
    assert certificate.status == "disputed" and why in certificate.why


@pytest.mark.parametrize(
    "function",
    [
        lambda x: tc.lesssim(1, either(0, 1e-7 * x)),
        lambda x: tc.lesssim(1, either(0, 1e-30 * x)),
        lambda x: tc.lesssim(1, either(-1e-30, 1e-30)),
        lambda x: tc.lesssim(either(1e-30, 0), -1),
    ],
)
def test_a_hidden_constant_needs_each_side_right_however_small_beside_the_other(ask, function):
    assert certify(ask(function, x=F(1, 10))).status == "disputed"


@pytest.mark.parametrize(
    "function",
    [
        lambda x: tc.le(either(2000, 2000.0001), 1000),
        lambda x: tc.le(either(1 + 1e-8, 1 + 0.6e-8), 1),
        lambda x: tc.le(np.inf, x),
        lambda x: tc.le(x + 1e-30, x),
        lambda x: tc.le(1000 * (x + 0.2) + 1e-30, 300),
        lambda x: tc.lt(x + 0.2, 0.3),
        lambda x: tc.lt(0, x + 0.2 - 0.3),
        lambda x: tc.lt(0, 0),
        lambda x: tc.lt((x + 1e8) - 1e8 + 100, x + 100),
        lambda x: [tc.le(0, 1), tc.lt([1, x + 0.2 - 0.3], [2, 0])],
        lambda x: tc.lesssim(1, x + 0.2 - 0.3),
        lambda x: tc.lesssim(x + 0.2, 0),
        lambda x: tc.le(np.exp(-1e12), -1),
        lambda x: tc.le(2 + 0j if not current_run() else 2, np.True_),
    ],
)
def test_a_violation_that_numpy_gives_up_to_rounding_stands(ask, function):
    assert certify(ask(function, x=F(1, 10))).status == "violated"


@pytest.mark.parametrize(
    "function",
    [
        lambda x: tc.lt(cancelled(x), x),
        lambda x: tc.lt((x + 1e8) - 1e8, x),
        lambda x: tc.lt([0][is_blurred()], x + 0.2 - 0.3),
        lambda x: [tc.lt(0, x + 0.2 - 0.3)] * (1 + is_blurred()),
    ],
)
def test_a_violation_is_not_believed_where_floats_cannot_be_shown_to_follow(ask, function):
    assert certify(ask(function, x=F(1, 10))).status == "disputed"


def test_a_faint_violation_is_checked_at_ordinary_instances(ask):
    def claim(x):
        return tc.le(1 + either(x.sum(), 0), 1)

    domains = {"n": tc.Size(1, 5), "x": tc.Real(0, 1, shape=("n",))}
    certificate = certify(ask(claim, domains, n=2, x=[F(1, 10**30)] * 2))
    assert certificate.status == "disputed" and "at another instance the exact" in certificate.why


def test_a_tiny_difference_is_no_rounding_if_the_sides_are_as_tiny(ask):
    assert certify(ask(lambda: tc.le(either(2e-30, 0), 1e-30))).status == "disputed"


def test_large_integers_reach_the_comparison_whole(ask):
    assert certify(ask(lambda: tc.le(10**400 + 1, 10**400))).status == "violated"


def test_numpy_runs_in_silence(ask):
    def claim(x):
        warnings.warn("careless", stacklevel=1) if not current_run() else None
        return tc.ge(np.log(x), 0)

    with warnings.catch_warnings(), np.errstate(all="raise"):
        warnings.simplefilter("error")
        assert certify(ask(claim, x=0)).status == "violated"


@pytest.mark.parametrize(
    ("trial", "why"),
    [
        (lambda draw: tc.le(draw.bernoulli(either(0.5, 0.25)), 0), "NumPy gives 0.75 and 1"),
        (lambda draw: tc.le(either(2, np.nan), 1), "NumPy finds a side undefined"),
        (lambda draw: tc.le(either(1 + 1e-10, 1), 1), "NumPy gives 1 and 1"),
    ],
)
def test_a_probability_must_agree_too(ask, trial, why):
    certificate = certify(ask(lambda: tc.with_probability(1, trial)))
    assert certificate.status == "disputed" and why in certificate.why


@pytest.mark.parametrize(
    ("trial", "status"),
    [
        (lambda draw: tc.le(2 + draw.bernoulli(0.5), 1), "violated"),
        (lambda draw: tc.le(either(2, 0) + draw.bernoulli(0.5), 1), "disputed"),
    ],
)
def test_a_mean_and_a_sampled_trial_must_agree_too(ask, trial, status):
    question = ask(lambda: tc.in_expectation(trial))
    assert certify(question).status == status
    assert certify(replace(question, trial=Trial(0, 0, 0))).status == status


@pytest.mark.parametrize(
    "relation",
    [
        lambda: tc.le(1e9 * (0.1 + 0.2), 3e8),
        lambda: tc.le(1e-9 * (0.1 + 0.2) / 0.3, 1e-9),
        lambda: tc.le(0, 0),
        lambda: tc.le(1, np.inf),
        lambda: tc.psd(np.outer([0.1, 0.2, 0.3], [0.1, 0.2, 0.3])),
    ],
)
def test_a_tie_in_an_outcome_does_not_stop_numpy_from_agreeing(ask, relation):
    def trial(draw):
        return relation() if draw.bernoulli(0.5) else [tc.le(np.inf, 1)]

    assert certify(ask(lambda: tc.with_probability(0.75, trial))).status == "violated"


# A violation in floats alone


@pytest.mark.parametrize(
    "function",
    [
        lambda x: tc.le(x + 0.2, 0.3),
        lambda x: tc.le(x + 0.2 - 0.3, 0),
        lambda x: [tc.le(0, 1), tc.ge([1, cancelled(x)], x)],
        lambda x: tc.le(x - cancelled(x), 0),
        lambda x: tc.le(x - cancelled(x), np.inf),
        lambda x: tc.le(either(1000, 1000.0001), 1000),
        lambda x: tc.le(1, tie(x)),
        lambda x: tc.le(np.ceil(10 * (x + 0.2)), 3),
        lambda x: tc.le(1 / (x + 0.2 - 0.3 + 1e-30), 1e30),
        lambda x: tc.le(1e20, math.gamma(x + 0.2 - 0.3 + 1e-30)),
        lambda x: tc.le(np.exp(1e4 * x) / np.exp(1e4 * x), 1),
        lambda x: tc.le(np.exp(1e12 * x), np.exp(2e12 * x)),
        lambda x: tc.le([][tie(x) - 1 :][0] if not tie(x) else 0, 1),
        lambda x: [tc.le(0, 1)] * (2 - tie(x)),
    ],
)
def test_rounding_a_tie_or_an_overflow_explains_what_floats_give(ask, function):
    assert acquit(certify(ask(function, x=F(1, 10)))).status == "holds"


def test_the_rounding_of_the_instance_itself_is_an_explanation(ask):
    question = ask(lambda x, y: tc.ge(x - y, 1e-20), x=F(10**20 + 1, 10**20), y=1)
    assert acquit(certify(question)).status == "holds"


@pytest.mark.parametrize(
    ("function", "why"),
    [
        (lambda x: tc.le(either(x, 2), 1), "the sides 0.1 and 1, and NumPy gives 2 and 1"),
        (lambda x: tc.le(1, either(10 * x + 1, 0)), "NumPy gives 1 and 0"),
        (lambda x: tc.le(either(1, 1.0001), 1), "NumPy gives 1.0001 and 1"),
        (lambda x: tc.le(either(1e-30, 3e-30), 2e-30), "NumPy gives 3e-30 and 2e-30"),
        (lambda x: tc.le(either(x, np.inf), 1), "NumPy gives inf and 1"),
        (lambda x: tc.le([cancelled(x), either(x, 2)], 1), "NumPy gives 2 and 1"),
        (lambda x: tc.le(cancelled(x), either(1, 0)), "and 0"),
        (lambda x: tc.le([either(x, 2)][is_blurred()], 1), "NumPy gives 2 and 1"),
        (lambda x: tc.le(either([0], [])[0], 1), "finishes, and NumPy raises IndexError"),
        (lambda x: [tc.le(0, 1)] * either(1, 2), "different relations"),
        (lambda x: tc.assume(either(False, True)) or tc.le(2, 1), "NumPy finds it met"),
    ],
)
def test_any_other_difference_is_disputed(ask, function, why):
    certificate = acquit(certify(ask(function, x=F(1, 10))))
    assert certificate.status == "disputed" and why in certificate.why


def test_an_index_is_never_rounded(ask):
    question = ask(lambda i: tc.le(either(0, 2) + int(i != 1), 1), {"i": tc.Index(3)}, i=1)
    assert acquit(certify(question)).status == "disputed"


@pytest.mark.parametrize(
    ("function", "status"),
    [
        (lambda x: tc.assume(False), "rejected"),
        (lambda x: tc.assume(tie(x) == 0) or tc.le(2, 1), "rejected"),
        (lambda x: tc.le(1 / (x + 0.2 - 0.3), 1), "undefined"),
        (lambda x: tc.le(np.random.rand(), 2), "unknown"),
        (lambda x: tc.le([2, either(0, -5)], 1), "violated"),
    ],
)
def test_other_findings_are_left_as_they_are(ask, function, status):
    assert acquit(certify(ask(function, x=F(1, 10)))).status == status


def one_and_a_little(digits, rng):
    return 1 + 10.0**-digits


@pytest.mark.parametrize(
    ("digits", "relation", "status"),
    [
        (3, lambda x: tc.le(x, 1), "violated"),
        (8, lambda x: tc.le(x, 1), "unknown"),
        (15, lambda x: tc.le(x, 1), "holds"),
        (8, lambda x: tc.lesssim(x - 1, 0), "holds"),
    ],
)
def test_a_violation_within_a_simulations_allowance_is_doubtful(ask, digits, relation, status):
    def claim():
        return tc.with_probability(
            1, lambda draw: relation(draw.simulate(one_and_a_little, digits))
        )

    certificate = acquit(certify(replace(ask(claim), trial=Trial(0, 0, 0))))
    assert (certificate.status, "rounding" in certificate.why) == (status, status == "unknown")
