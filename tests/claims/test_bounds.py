"""A `Real` whose bounds name other variables."""

import math
from fractions import Fraction

import hypothesis
import numpy as np
import pytest

import theorycheck as tc

GRADIENTS = {"T": tc.Size(1, 6), "g": tc.Real("-G", "G", shape="T"), "G": tc.Real(0.1, 50)}


def checked(function, variables, **options):
    claim = tc.Paper("Test").claim("Test", **options)(tc.forall(**variables)(function))
    return tc.check(claim, effort="quick")


def test_a_claim_that_needs_the_bound_survives_on_a_tape():
    def bounded(T, G, g):
        return tc.le(g @ g, T * G**2)

    result = checked(bounded, GRADIENTS)
    assert (result.verdict, result.no_tape, result.counts.rejected) == ("survived", None, 0)
    assert result.domains["g"] == "numbers in [-G, G], shape (T)"


def test_the_witness_shows_the_papers_own_numbers():
    def too_strong(T, G, g):
        tc.assume(tc.ge(G, 20))
        return tc.ge(g.sum(), -0.9 * T * G)

    result = checked(too_strong, GRADIENTS)
    G, g = Fraction(result.witness["G"]), [Fraction(x) for x in result.witness["g"]]
    assert result.verdict == "refuted"
    assert result.script
    assert -G <= min(g) < -18


@pytest.mark.parametrize(("thousandths", "verdict"), [(1000, "survived"), (999, "refuted")])
def test_a_function_of_a_size_and_a_variable(thousandths, verdict):
    def step(eta, L, n):
        return tc.le(eta * L * math.sqrt(n), thousandths / 1000)

    eta = tc.Real(0, lambda L, n: 1 / (L * math.sqrt(n)), open="low")
    assert checked(step, {"eta": eta, "L": tc.Real(0, 9), "n": tc.Size(1, 9)}).verdict == verdict


def test_an_empty_range_is_skipped_and_an_open_end_is_never_reached():
    def ordered(a, b, x):
        return [tc.lt(a, x), tc.lt(x, b)]

    variables = {"a": tc.Real(0, 1), "b": tc.Real(0, 1), "x": tc.Real("a", "b", open=True)}
    result = checked(ordered, variables)
    assert result.verdict == "survived"
    assert result.counts.rejected > 0


def test_a_family_is_invented_within_the_bounds():
    def ratio(x, y):
        return tc.lesssim(x, y)

    result = checked(ratio, {"x": tc.Real(0, 1, open="low"), "y": tc.Real(0, "x", open="low")})
    assert (result.verdict, result.evidence) == ("refuted", "limit")


def test_an_example_outside_its_bounds_is_refused():
    with pytest.raises(tc.InputError, match="g is outside its domain"):
        checked(lambda g: tc.le(g, 1), GRADIENTS, examples=[{"G": 1, "g": [2]}])


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"a": tc.Real(0, "b"), "b": tc.Real("a", 1)}, "name each other"),
        ({"a": tc.Real(0, "c")}, 'names "c"'),
        ({"a": tc.Real(0, "v"), "v": tc.Ball(2)}, "single number"),
    ],
)
def test_bad_bounds_are_named(variables, message):
    with pytest.raises(tc.InputError, match=message):
        tc.forall(**variables)


@hypothesis.settings(max_examples=20, derandomize=True, database=None)
@hypothesis.given(tc.strategy(**GRADIENTS))
def test_the_strategy_keeps_to_the_bounds(values):
    assert np.abs(values["g"]).max() <= values["G"] * (1 + 1e-12)
