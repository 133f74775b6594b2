"""The scripts' arithmetic, against mpmath, FLINT and NumPy."""

import math
import operator
from fractions import Fraction as F

import mpmath
import numpy as np
import pytest
from flint import fmpz_mat
from hypothesis import example, given, settings
from hypothesis import strategies as st

from theorycheck.scripts import intervals
from theorycheck.scripts.intervals import Interval, ends

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=15)

numbers = st.builds(F, st.integers(-300, 300), st.integers(1, 30))
positive = st.builds(F, st.integers(1, 300), st.integers(1, 30))
#: Their ends are sixteenths, which an interval holds as they are.
spans = st.builds(
    lambda low, width: Interval(F(low, 16), F(low + width, 16)),
    st.integers(-40, 40),
    st.integers(0, 40),
)
TINY = F(1, 10**300)


@pytest.fixture(autouse=True)
def many_digits():
    with mpmath.workdps(700):
        yield


def real(x):
    return mpmath.mpf(x.numerator) / x.denominator


def assert_encloses(found, truth):
    """Soundly and narrowly. mpmath's own error is allowed for."""
    low, high = map(real, ends(found))
    slack = abs(truth) * mpmath.mpf(10) ** -650
    assert low - slack <= truth <= high + slack
    assert high - low <= (1 + abs(truth)) * mpmath.mpf(10) ** -110


def points(span):
    return [span.low, span.high, (span.low + span.high) / 2] + [F(0)] * (span.low < 0 < span.high)


@seeded
@given(numbers)
def test_ends_are_rounded_outwards(x):
    assert_encloses(Interval(x, x), real(x))


@pytest.mark.parametrize(
    ("ours", "truth"),
    [
        (operator.add, operator.add),
        (operator.sub, operator.sub),
        (operator.mul, operator.mul),
        (intervals.maximum, max),
        (intervals.minimum, min),
        (lambda a, b: abs(a) - b, lambda a, b: abs(a) - b),
    ],
)
@seeded
@given(spans, spans)
def test_an_operation_gives_the_range_of_its_values(ours, truth, a, b):
    for left, right, xs, ys in [
        (a, b, points(a), points(b)),
        (a.low, b, [a.low], points(b)),
        (a, b.low, points(a), [b.low]),
    ]:
        values = [truth(x, y) for x in xs for y in ys]
        assert ends(ours(left, right)) == (min(values), max(values))


@seeded
@given(spans, spans)
@example(Interval(F(1), F(2)), Interval(F(0), F(1)))
@example(Interval(F(1), F(2)), Interval(F(-1), F(0)))
def test_division(a, b):
    if b.low <= 0 <= b.high:
        with pytest.raises(AssertionError, match="around 0"):
            a / b
        return
    values = [x / y for x in ends(a) for y in ends(b)]
    low, high = ends(a / b)
    assert 0 <= min(values) - low < 1e-100 and 0 <= high - max(values) < 1e-100


@seeded
@given(spans, spans)
@example(Interval(F(0), F(1)), Interval(F(1), F(2)))
@example(Interval(F(0), F(2)), Interval(F(1), F(3)))
@example(Interval(F(0), F(1)), Interval(F(2), F(3)))
@example(Interval(F(1), F(1)), Interval(F(1), F(1)))
def test_a_comparison_is_true_only_if_it_holds_at_all_points(a, b):
    surely = all(x < y for x in points(a) for y in points(b))
    assert (a < b) == (b > a) == surely
    assert (a < b.low) == (b.low > a) == (a.high < b) == (b > a.high) == surely


@pytest.mark.parametrize("name", ["log", "exp", "sqrt"])
@seeded
@given(positive)
@example(F(1))
@example(F(9, 4))
# Here `decimal` returns 0 or 1 exactly, and only the margin keeps the truth inside.
@example(1 + TINY)
@example(1 - TINY)
@example(TINY)
def test_functions_enclose_the_truth(name, x):
    assert_encloses(getattr(intervals, name)(x), getattr(mpmath, name)(real(x)))


@pytest.mark.parametrize("name", ["log", "exp", "sqrt"])
def test_functions_of_a_wide_interval(name):
    found = getattr(intervals, name)(Interval(F(2), F(3)))
    truth = getattr(mpmath, name)
    assert real(found.low) < truth(2) and real(found.high) > truth(3)
    assert list(map(float, ends(found))) == pytest.approx([getattr(math, name)(x) for x in (2, 3)])


@seeded
@given(positive, st.builds(F, st.integers(-12, 12), st.integers(1, 3)))
@example(F(9999, 10000), F(10**5 + 1))
def test_powers(x, y):
    assert_encloses(intervals.power(x, y), real(x) ** real(y))


@seeded
@given(positive, positive)
def test_relative_entropy(p, q):
    assert_encloses(intervals.relative_entropy(p, q), real(p) * mpmath.log(real(p / q)))


def test_pi():
    assert_encloses(intervals.pi(), +mpmath.pi)


def test_values_that_are_exact():
    zero, one = F(0), F(1)
    assert (intervals.log(zero), intervals.log(one)) == (-math.inf, 0)
    assert (intervals.exp(-math.inf), intervals.exp(zero)) == (0, 1)
    assert intervals.sqrt(F(9, 4)) == F(3, 2)
    assert [intervals.power(x, F(1, 3)) for x in (zero, one)] == [0, 1]
    assert intervals.power(F(-2), F(-3)) == F(-1, 8)
    assert intervals.relative_entropy(zero, zero) == 0
    assert intervals.relative_entropy(one, zero) == math.inf
    assert zero * intervals.pi() == zero / intervals.pi() == 0
    assert intervals.pi() + math.inf == math.inf


def test_a_finite_float_is_refused():
    with pytest.raises(AssertionError, match="rounded"):
        intervals.pi() + 0.0


def test_the_root_of_a_square_that_dips_below_zero():
    root = intervals.root_of_square(Interval(F(-1), F(4)))
    assert -1e-100 < root.low <= 0 and 0 <= root.high - 2 < 1e-100


def test_floor():
    assert [intervals.floor(x) for x in (intervals.pi(), -intervals.pi(), F(3))] == [3, -4, 3]
    with pytest.raises(AssertionError, match="whole number"):
        intervals.floor(intervals.exp(intervals.log(F(2))))


def test_numbers_are_shown_however_long():
    numbers = [F(-2, 3), math.inf, intervals.pi(), F(10**5000, 3)]
    texts = ["-2/3", "inf", "3.14159265358979", "3.33333333333333E+4999"]
    assert list(map(intervals.shown, numbers)) == texts


def integer_matrices(rows, columns):
    entries = st.lists(st.integers(-3, 3), min_size=rows * columns, max_size=rows * columns)
    return entries.map(lambda flat: np.reshape(flat, (rows, columns)))


@seeded
@given(st.integers(1, 4).flatmap(lambda r: st.tuples(*(integer_matrices(n, r) for n in (4, 5)))))
def test_rank(factors):
    matrix = (factors[0] @ factors[1].T).tolist()
    assert intervals.rank([list(map(F, row)) for row in matrix]) == fmpz_mat(matrix).rank()


def test_a_rank_that_intervals_cannot_tell():
    root = intervals.sqrt(F(2))
    assert intervals.rank([[root, F(1)], [F(1), root]]) == 2
    with pytest.raises(AssertionError, match="around 0"):
        intervals.rank([[root, F(1)], [F(2), root]])


@seeded
@given(st.integers(1, 4).flatmap(lambda n: integer_matrices(n, n)))
def test_an_eigenvalue_is_accepted_only_in_its_own_bracket(half):
    matrix, radius = half + half.T, F(1, 10**6)
    entries, spectrum = list(map(F, matrix.ravel().tolist())), np.linalg.eigvalsh(matrix)
    for index, truth in enumerate(spectrum):
        for centre in map(F, [*spectrum, truth - 0.01, truth + 0.01]):
            bracket = centre - radius, centre + radius
            if abs(centre - F(truth)) < radius:
                found = intervals.eigenvalue(index, entries, *bracket)
                assert list(map(float, ends(found))) == list(map(float, bracket))
            else:
                with pytest.raises(AssertionError):
                    intervals.eigenvalue(index, entries, *bracket)


def test_a_rational_eigenvalue_stays_exact():
    entries = list(map(F, [2, 1, 1, 2]))
    assert [intervals.eigenvalue(i, entries, F(x), F(x)) for i, x in enumerate([1, 3])] == [1, 3]
    with pytest.raises(AssertionError):
        intervals.eigenvalue(0, entries, F(3), F(3))


def test_wide_entries_widen_an_eigenvalue():
    # The matrices of all zeros and of all ones both lie in it.
    found = intervals.eigenvalue(1, [Interval(F(0), F(1))] * 4, F(0), F(0))
    assert found.low <= 0 and found.high >= 2
