"""Enclosures that take many boxes, and integrals that have none."""

import pytest

import theorycheck as tc
from theorycheck.arithmetic.mode import Uncertifiable

from .sources import NAMES, exactly, holds

NARROW = {
    "1 / (1 + 10**6 * x * x), -1, 1": "atan(1000) / 500",
    "sqrt(x * x), -1, 2": "2.5",
    "sqrt(x * x) - x, -1, 2": "1",
    "10**12 * (0.3 < x < 0.3 + 1e-12), 0, 1": "1",
    "norm.pdf(x, 77, 1e-6), -inf, inf": "1",
    "exp(-x) + exp(-((x - 10**6) ** 2)), 0, inf": "1 + sqrt(pi)",
    "x > 10**9 and 1 / x**2, 0, inf": "F(1, 10**9)",
    "floor(x) * x, -3, 3": "17.5",
    "round(x * x), 0, 2": "8 - sqrt(0.5) - sqrt(1.5) - sqrt(2.5) - sqrt(3.5)",
    "1 / sqrt(x), 0, 1": "2",
    "log(x), 0, 1": "-1",
    "log(x) ** 2, 0, 1": "2",
    "entr(x) + entr(1 - x), 0, 1": "0.5",
    "1 / sqrt(1 - x * x), -1, 1": "+pi",
    "sqrt(2 - x * x), -sqrt(2), sqrt(2)": "+pi",
    "1 / sqrt(0.123457 - x), 0, 0.123457": "2 * sqrt(F(123457, 10**6))",
    "log(abs(x - 1 / 3)), 0, 1": "log(F(4, 27)) / 3 - 1",
    "(1 - cos(x)) / x**2, 0, 1": "si(1) + cos(1) - 1",
    "log(x) / (1 - x), 0, 1": "-(pi**2) / 6",
    "exp(-x) / sqrt(x), 0, inf": "sqrt(pi)",
    "exp(-sqrt(x)), 0, inf": "2",
    "1 / (1 + x * x), -inf, inf": "+pi",
    "log(x) / x**2, 1, inf": "1",
    "x**-1.5, 1, inf": "2",
    "x ** -sqrt(5), 1, inf": "1 / (sqrt(5) - 1)",
    "x / expm1(x), 0, inf": "pi**2 / 6",
    "exp(x) / (1 + exp(x)) ** 2, -inf, inf": "1",
}


@pytest.mark.parametrize("case", NARROW)
def test_a_narrow_enclosure_holds_the_value(case):
    holds(exactly(f"tc.integral(lambda x: {case})"), NARROW[case], 1e-9)


DIVERGENT = ["1 / x, 0, 1", "1 / x, -1, 1", "1 / x, 1, inf", "x**-1.5, 0, 1", "1, 0, inf"]
DIVERGENT += ["1 / (x - 0.3) ** 2, 0, 1", "x / (1 + x * x), -inf, inf", "sin(x), 0, inf"]
DIVERGENT += ["1 / (x * log(x)), 2, inf", "inf if x < 0.5 else 1, 0, 1", "tan(x), 0, 2"]
#: Floats see nothing amiss in these.
HIDDEN = ["exp(-x) + 1e-300, 0, inf", "exp(-x + 1e-30 * x * x), 0, inf", "1 + 1e-99 / x, 0, 1"]
HIDDEN += ["exp(-x) + (x > 10**20), 0, inf", "1 + 1e-99 / (x * x - 2) ** 2, 0, 2"]


@pytest.mark.parametrize("case", DIVERGENT + HIDDEN)
def test_a_divergent_integral_has_no_enclosure(case):
    with pytest.raises(Uncertifiable, match="no enclosure"):
        exactly(f"tc.integral(lambda x: {case})")


@pytest.mark.parametrize("case", DIVERGENT)
def test_floats_call_it_bad_input(case):
    with pytest.raises(tc.InputError, match=r"diverges|infinite"):
        eval(f"tc.integral(lambda x: {case})", NAMES)
