"""A verdict needs both runs. These claims look at their arithmetic, as a faulty stand-in would."""

import math

import numpy as np
import pytest

import theorycheck as tc

UNIT = {"x": tc.Real(0, 1)}
OPEN = {"x": tc.Real(0, 1, open=True)}


def check(function, variables=UNIT, **options):
    claim = tc.Paper("P").claim("L", **options)(tc.forall(**variables)(function))
    return tc.check(claim, effort="quick")


def faulty(right, wrong):
    half = 0.5
    return right if type(half) is float else wrong


def test_a_fault_of_the_exact_run_refutes_nothing_and_is_located():
    def halves(x):
        half = x / 2
        whole = faulty(2, 3) * half
        return tc.le(whole, x)

    result = check(halves, examples=[{"x": 1}])
    assert result.verdict == "suspicious" and result.script is None
    assert "the sides 1.5 and 1, and NumPy gives 1 and 1" in result.reason
    assert "They part at test_two_runs.py:" in result.reason


@pytest.mark.parametrize("tiny", ["1e-12", "1e-20", "1e-400"])
def test_nor_where_its_effect_is_below_rounding(tiny):
    def shifted(x):
        return tc.le(1 + faulty(1, 2) * x, 1 + x)

    assert check(shifted, examples=[{"x": tiny}]).verdict == "suspicious"


def test_a_violation_below_rounding_still_refutes_where_the_runs_agree():
    def nudged(x):
        return tc.le(x + 1 + 1e-30, x + 1)

    assert check(nudged).verdict == "refuted"


def test_a_fault_does_not_explain_a_violation_away():
    def hidden(x):
        return tc.le(faulty(2, 1) * x, x)

    result = check(hidden)
    assert result.verdict == "suspicious" and "two runs disagree" in result.reason


def test_nor_does_a_hypothesis_that_only_the_exact_run_rejects():
    def rejected(x):
        tc.assume(tc.le(x, faulty(2, -1)))
        return tc.le(x, 0.5)

    assert "hypothesis unmet" in check(rejected).reason


def test_a_witness_on_a_tie_moves_to_where_floats_can_follow():
    def cell(x):
        # 100 * 0.07 is 7.000000000000001 in floats.
        return tc.ge(abs(math.ceil(100 * x) - 7) + 10**6 * max(abs(x - 0.07) - 1e-5, 0), 0.5)

    result = check(cell, examples=[{"x": "7/100"}])
    assert (result.verdict, result.found_by) == ("refuted", "supplied")
    assert result.witness != {"x": "7/100"}


def test_a_violation_that_lives_on_a_tie_alone_is_no_refutation():
    def lone(n):
        return tc.ge(math.ceil(0.07 * n), 8)

    result = check(lone, {"n": tc.Size(100, 110)})
    assert result.verdict == "suspicious" and "two runs disagree" in result.reason


@pytest.mark.parametrize(("wrong", "verdict"), [(1, "refuted"), (2, "suspicious")])
def test_members_of_a_family(wrong, verdict):
    def linear(x):
        return tc.lesssim(x, x ** faulty(3 - wrong, 2))

    assert check(linear, OPEN, family=lambda k: {"x": 1 / (k + 1)}).verdict == verdict


@pytest.mark.parametrize(
    ("in_numpy", "exactly", "verdict"),
    [(3, 3, "refuted"), (3, 4, "suspicious"), (3, 1, "suspicious"), (1, 3, "survived")],
)
def test_sampled_trials(in_numpy, exactly, verdict):
    def scaled(x):
        return tc.with_probability(
            0.9, lambda draw: tc.le(faulty(in_numpy, exactly) * draw.uniform(), 1 + x)
        )

    assert check(scaled).verdict == verdict


def test_enumerated_trials():
    def heads(x):
        return tc.with_probability(0.5, lambda draw: tc.le(draw.bernoulli(x), faulty(1, 0)))

    assert check(heads, examples=[{"x": 0.9}]).verdict == "suspicious"


def test_a_test_is_of_the_right_relation_after_a_mean_of_several():
    def mixed(x):
        means = tc.in_expectation(lambda draw: [tc.le(draw.bernoulli(x), 1), tc.le(0, 1)])
        return [means, tc.with_probability(0.9, lambda draw: tc.le(draw.uniform(), 0.5))]

    result = check(mixed)
    assert (result.evidence, result.trials.part) == ("statistical", 1)


def test_a_plain_relation_is_refuted_beside_a_trial_that_is_sampled():
    def mixed(x):
        return [tc.with_probability(0.1, lambda draw: tc.le(draw.uniform(), 1)), tc.le(x, 0.5)]

    assert check(mixed).evidence == "exact"


@pytest.mark.parametrize(
    "trial",
    [
        lambda draw: tc.le(0, 1) if draw.bernoulli(0.5) else tc.ge(5, 1),
        lambda draw: tc.le(np.zeros(1 + draw.bernoulli(0.5)), 1),
    ],
)
def test_a_mean_needs_the_same_relation_in_every_trial(trial):
    with pytest.raises(tc.InputError, match="the same relations"):
        check(lambda x: tc.in_expectation(trial))


def test_an_edge_is_mentioned():
    def logarithm(n):
        return tc.lesssim(np.log(n + 1), np.log(n))

    result = check(logarithm, {"n": tc.Size(1, 50)})
    assert result.verdict == "survived" and "falls below 1 at n = 1" in result.reason


@pytest.mark.parametrize("growth", [0, 1])
def test_a_family_says_when_it_leaves_a_range(growth):
    def product(T, x):
        return tc.lesssim(T / x, 1)

    def family(k):
        return {"T": 5 + growth * k, "x": 1 / (k + 1)}

    result = check(product, {"T": tc.Size(1, 10), **OPEN}, family=family)
    assert result.evidence == "limit"
    assert ("declared range of T, which ends at 10" in result.reason) == bool(growth)


def test_a_trial_from_outside_the_claim_is_run_exactly():
    counts = np.array([100])

    def trial(draw):
        return tc.le(math.ceil(0.07 * counts[draw.bernoulli(0)]), 7)

    def sure(x):
        return tc.with_probability(1, trial)

    assert check(sure).verdict == "survived"


def test_a_near_tie_in_each_row_of_an_argmax_raises_the_precision():
    def second_is_larger(x):
        rows = np.array([[tc.log(2 + x), tc.log(2 + x) + 1e-70]] * 3)
        return tc.le(0 * rows.argmax(axis=1).sum() + 1, 0)

    assert check(second_is_larger).verdict == "refuted"
