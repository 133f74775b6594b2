"""The binomial test on sampled trials."""

import math
from fractions import Fraction as F

import mpmath
import numpy as np
import pytest

import theorycheck as tc
from theorycheck.arithmetic import exact, exact_mode
from theorycheck.arithmetic.mode import current_run
from theorycheck.claims.draws import Sampler
from theorycheck.decide.trials import allowed_failure, binomial_tail, binomial_test

SEED, LEVEL = 7, 1e-3
_TAGS = [math.floor(Sampler(SEED, number).uniform() * 10**6) for number in range(20)]


def true_tail(failures, count, p):
    return sum(
        math.comb(count, k) * p**k * (1 - p) ** (count - k) for k in range(failures, count + 1)
    )


def number_of(draw):
    """Which of the first trials this is."""
    return _TAGS.index(math.floor(draw.uniform() * 10**6))


def either(exactly, plainly):
    return exactly if current_run() else plainly


@pytest.fixture
def tested(ask):
    """The test of a claim that a trial holds nine times in ten."""

    def test(trial, count=6, level=LEVEL):
        question = ask(lambda: tc.with_probability(0.9, trial))
        certificate = binomial_test(question, 0, SEED, count, level)
        assert certificate.question.claim is question.claim
        return certificate

    return test


@pytest.mark.parametrize("p", [F(0), F(1, 10**9), F(1, 3), F(1, 2), F(9, 10), F(1)])
def test_the_tail_is_a_tight_upper_bound(p):
    for failures in range(8):
        truth = true_tail(failures, 7, p)
        assert truth <= F(binomial_tail(failures, 7, p)) <= min(truth * (1 + F(1, 10**14)), 1)


def test_the_tail_is_a_probability_whatever_is_claimed():
    assert binomial_tail(1, 5, F(2)) == binomial_tail(1, 99, F(9, 10)) == 1
    assert binomial_tail(1, 5, F(-1)) == 0


def test_an_irrational_chance_of_failure_is_rounded_in_the_claims_favour():
    assert allowed_failure(F(9, 10)) == F(1, 10)
    for n in range(1, 9):
        with exact_mode(), mpmath.workdps(200):
            allowed = allowed_failure(1 - exact(-n).exp())
            assert 0 <= mpmath.mpf(allowed.numerator) / allowed.denominator - mpmath.exp(-n) < 1e-40


def test_a_false_probability_is_refuted_by_the_trials_that_fail(ask):
    def claim(x):
        return [tc.le(0, 1), tc.with_probability(0.9, lambda draw: tc.le(draw.uniform(), x))]

    certificate = binomial_test(ask(claim, x=F(1, 2)), 1, SEED, 20, LEVEL)
    draws = [Sampler(SEED, number).uniform() for number in range(20)]
    failures = [number for number, x in enumerate(draws) if x > 0.5]
    trials = certificate.trials
    assert (certificate.status, certificate.evidence) == ("violated", "statistical")
    assert (trials.seed, trials.count, trials.part, trials.allowed) == (SEED, 20, 1, "1/10")
    assert trials.failures == failures and F(trials.first_failure.lhs) == F(draws[failures[0]])
    assert trials.p_value == pytest.approx(true_tail(len(failures), 20, F(1, 10)))


def test_the_level_is_met_exactly(ask):
    question = ask(lambda: tc.with_probability(0.5, lambda draw: tc.le(1, 0)))
    tail = binomial_tail(4, 4, F(1, 2))
    assert binomial_test(question, 0, SEED, 4, tail).status == "violated"
    assert binomial_test(question, 0, SEED, 4, 0.99 * tail).status == "sampled"


@pytest.mark.parametrize(
    "trial",
    [
        lambda draw: tc.ge(0, 1),
        lambda draw: tc.lt(0.3, 0.1 + 0.2),
        lambda draw: tc.eq([0, 0], [0, 1]),
        lambda draw: [tc.le(0, 1), tc.le([0, 2], 1)],
        lambda draw: tc.lesssim(0.5, 0),
        lambda draw: tc.lesssim(np.inf, 1),
    ],
)
def test_each_relation_can_fail(tested, trial):
    assert tested(trial).status == "violated"


@pytest.mark.parametrize(
    "relation",
    [
        lambda: tc.le(0.1 + 0.2, 0.3),
        lambda: tc.eq(0.1 + 0.2, 0.3),
        lambda: tc.lt(0, 1),
        lambda: tc.lesssim(5, 0.5),
        lambda: tc.lesssim(0, 0),
        lambda: tc.le(1 / 0, 1),
        lambda: tc.assume(False),
    ],
)
def test_trials_that_do_not_fail_in_floats_are_not_run_exactly(tested, relation):
    # An exact run would be "unknown".
    assert tested(lambda draw: np.random.rand() * 0 or relation()).status == "sampled"


def test_an_error_in_a_trial_is_not_hidden(tested):
    with pytest.raises(IndexError):
        tested(lambda draw: [][0])


def test_failures_by_rounding_do_not_count(tested):
    def trial(draw):
        return tc.le(np.ceil(10 * (0.1 + 0.2)), 3) if draw.uniform() < 0.8 else tc.le(1, 0)

    assert tested(trial, count=12).status == "sampled"


@pytest.mark.parametrize(
    ("trial", "status"),
    [
        (lambda draw: tc.le(either(0, 2), 1), "disputed"),
        (lambda draw: tc.le(either(3, 2), 1), "disputed"),
        (lambda draw: tc.assume(either(False, True)) or tc.le(2, 1), "disputed"),
        (lambda draw: tc.le(2 + np.random.rand(), 1), "unknown"),
    ],
)
def test_trials_on_which_the_runs_do_not_agree_do_not_count(tested, trial, status):
    assert tested(trial, count=14).status == status


def test_true_failures_do_not_excuse_a_later_one_in_floats_alone(tested):
    def trial(draw):
        return tc.le([2, 2, 2, either(0, 2), 0, 0][number_of(draw)], 1)

    assert tested(trial, level=0.01).status == "disputed"


def test_too_few_suspects_are_not_run_exactly(tested):
    assert tested(lambda draw: tc.ge(number_of(draw), np.random.rand())).status == "sampled"


@pytest.mark.parametrize("sign", [-1, 1])
def test_an_infinite_probability_needs_no_test_if_no_trial_fails(ask, sign):
    question = ask(lambda: tc.with_probability(sign * np.inf, lambda draw: tc.le(0, 1)))
    assert binomial_test(question, 0, SEED, 2, LEVEL).status == "sampled"


def test_a_few_doubtful_trials_do_not_hide_the_others(tested):
    def trial(draw):
        return tc.le(2, 1) if draw.uniform() < 0.5 else tc.le(either(3, 2), 1)

    failures = [number for number in range(30) if Sampler(SEED, number).uniform() < 0.5]
    assert tested(trial, count=30).trials.failures == failures


@pytest.mark.parametrize(("exactly", "plainly"), [(F(9, 10), F(4, 5)), (1, 1 - F(1, 10**9))])
def test_the_claimed_probability_must_agree_too(ask, exactly, plainly):
    question = ask(
        lambda p, q: tc.with_probability(either(p, q), lambda draw: tc.le(1, 0)),
        p=exactly,
        q=plainly,
    )
    certificate = binomial_test(question, 0, SEED, 6, LEVEL)
    assert (certificate.status, certificate.trials) == ("disputed", None)
    assert f"claims {float(exactly):g} as the probability, and NumPy" in certificate.why


@pytest.mark.parametrize("claimed", [1 - F(1, 10**20), 1 - F(1, 10**12), F(1), F(2)])
def test_a_probability_that_floats_round_or_that_is_above_1_is_refuted(ask, claimed):
    question = ask(lambda p: tc.with_probability(p, lambda draw: tc.le(1, 0)), p=claimed)
    assert binomial_test(question, 0, SEED, 1, LEVEL).status == "violated"


def test_a_mean_has_no_binomial_test(ask):
    question = ask(lambda: tc.in_expectation(lambda draw: tc.le(1, 0)))
    with pytest.raises(tc.InputError, match="relation 1 of the claim is about a mean"):
        binomial_test(question, 0, SEED, 6, LEVEL)
