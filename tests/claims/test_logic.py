"""`any_of` and `iff`, in whole claims."""

import numpy as np
import pytest

import theorycheck as tc
from theorycheck.findings.margins import failure
from theorycheck.findings.words import plain


def checked(function):
    variables = {"x": tc.Real(-2, 2), "y": tc.Real(-2, 2), "A": tc.Symmetric(2)}
    claim = tc.Paper("Test").claim("Test")(tc.forall(**variables)(function))
    return tc.check(claim, effort="quick")


def trichotomy(x, y):
    return tc.any_of(tc.lt(x, y), tc.eq(x, y), tc.gt(x, y))


def zero_product(x, y):
    return tc.iff(tc.eq(x * y, 0), tc.any_of(tc.eq(x, 0), tc.eq(y, 0)))


def minors(A):
    return tc.iff(tc.psd(A), [tc.ge(np.diag(A), 0), tc.ge(tc.det(A), 0)])


def outside(x):
    tc.assume(tc.any_of(tc.le(x, -1), tc.ge(x, 1)))
    return tc.ge(x * x, 1)


@pytest.mark.parametrize("function", [trichotomy, zero_product, minors, outside])
def test_true_claims_survive(function):
    assert checked(function).verdict == "survived"


def without_the_tie(x, y):
    return tc.any_of(tc.lt(x, y), tc.gt(x, y))


def squares(x, y):
    return tc.iff(tc.le(x, y), tc.le(x * x, y * y))


def leading_minors(A):
    return tc.iff(tc.psd(A), [tc.ge(A[0, 0], 0), tc.ge(tc.det(A), 0)])


def outside_is_large(x):
    tc.assume(tc.any_of(tc.le(x, -1), tc.ge(x, 1)))
    return tc.ge(x, 1)


@pytest.mark.parametrize("function", [without_the_tie, squares, leading_minors, outside_is_large])
def test_false_ones_are_refuted(function):
    assert checked(function).verdict == "refuted"


@pytest.mark.parametrize(
    "function",
    [
        lambda x: tc.any_of(),
        lambda x: tc.any_of([tc.le(x, 0), tc.ge(x, 0)]),
        lambda x: tc.any_of(x, tc.le(x, 0)),
        lambda x: tc.iff(tc.lesssim(x, 1), tc.le(x, 0)),
        lambda x: tc.in_expectation(lambda draw: tc.any_of(tc.le(x, 0), tc.ge(x, 0))),
    ],
)
def test_bad_input_is_named_with_its_place(function):
    with pytest.raises(tc.InputError, match=r"test_logic.py:\d+.*(any_of|iff)"):
        checked(function)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda x: tc.iff(tc.ge(x, 0), tc.ge(x, 1)), "the first side of the equivalence holds"),
        (lambda x: tc.iff(tc.gt(x, 0), tc.ge(x, 0)), "the second side of the equivalence holds"),
        (without_the_tie, "the nearest one found has a tie in a strict inequality"),
        (lambda x: tc.any_of(tc.le(x, 1), tc.ge(x, 5)), "the nearest one found misses by"),
    ],
)
def test_a_refutation_says_how_the_statement_fails(function, words):
    result = checked(function)
    assert words in result.reason and words in plain(failure(result))
    assert "reads" not in result.reason


def test_a_survivor_has_no_closeness():
    assert "has no sides whose closeness could be measured" in checked(trichotomy).reason
