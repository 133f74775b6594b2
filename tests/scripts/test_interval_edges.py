"""The scripts' intervals at special bases and at extreme sizes."""

import math
from decimal import Decimal
from fractions import Fraction as F

import pytest

from theorycheck.scripts import intervals


def test_fractional_powers_of_0_and_1_are_exact_and_that_of_2_is_not():
    assert [intervals.power(F(x), F(1, 2)) for x in (0, 1)] == [0, 1]
    assert float(intervals.power(F(2), F(1, 2))) == pytest.approx(math.sqrt(2))


@pytest.mark.parametrize("exponent", [-1000, 1000])
def test_numbers_beyond_floats_keep_their_digits(exponent):
    root = intervals.sqrt(2 * F(10) ** (2 * exponent))
    assert root.low**2 < 2 * F(10) ** (2 * exponent) < root.high**2
    assert Decimal(intervals.shown(root)) == Decimal(f"1.41421356237310e{exponent}")


def test_the_larger_of_two_numbers_that_lie_apart_is_one_of_them():
    assert intervals.maximum(F(1), math.inf) == math.inf
    assert intervals.maximum(F(1, 3), F(1, 4)) == F(1, 3)
