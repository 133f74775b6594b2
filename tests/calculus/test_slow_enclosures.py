"""The slowest enclosures, and means over one or two draws."""

import numpy as np
import pytest

from .sources import NAMES, exactly, holds

SLOW = {
    "abs(x - arange(5)).min(), 0, 4": "1",
    "rel_entr(norm.pdf(x, 1), norm.pdf(x)), -inf, inf": "0.5",
    "rel_entr(norm.pdf(x, 1, 0.5), norm.pdf(x)), -inf, inf": "log(2) + F(1, 8)",
    "(1 - x) ** -0.9, 0, 1": "10",
    "sin(1 / x), 0, 1": "sin(1) - ci(1)",
    "sin(x) / x**2, 1, inf": "sin(1) - ci(1)",
    "x**-1.05, 1, inf": "20",
}


@pytest.mark.parametrize("case", SLOW)
def test_a_slow_or_wide_enclosure_holds_the_value(case):
    holds(exactly(f"tc.integral(lambda x: {case})"), SLOW[case], 0.05)


#: A number that is made from draws, its mean, and the width of the enclosure.
MEANS = {
    "z() ** 4": ("3", 1e-10),
    "abs(z())": ("sqrt(2 / pi)", 1e-10),
    "exp(9 * z())": ("exp(40.5)", 1e-10),
    "exp(0.49 * z() ** 2)": ("sqrt(50)", 1e-10),
    "z() > 9": ("ncdf(-9)", 1e-10),
    "z() < -9": ("ncdf(-9)", 1e-10),
    "log(z() ** 2)": ("-euler - log(2)", 1e-10),
    "draw.bernoulli(expit(z()))": ("0.5", 1e-10),
    "draw.bernoulli(0.25) * (z() + 2)": ("0.5", 1e-10),
    "u() if draw.bernoulli(0.5) else z() ** 2": ("0.75", 1e-6),
    "-log(u())": ("1", 1e-10),
    "(z() + 2 * z()) ** 2": ("5", 1e-6),
    "exp(3 * z() - z())": ("exp(5)", 1e-6),
    "exp(z() * z() / 2)": ("2 / sqrt(3)", 1e-6),
    "abs(z()) * u()": ("1 / sqrt(2 * pi)", 1e-6),
    "log(u()) * log(u())": ("1", 1e-2),
    "linalg.norm(draw.normal(2))": ("sqrt(pi / 2)", 1e-6),
    "draw.normal(2).max()": ("1 / sqrt(pi)", 1e-2),
    "abs(u() - u())": ("F(1, 3)", 1e-2),
}


def mean_of(case):
    sides = f"(lambda z, u: tc.eq({case}, 1 / 3))(draw.normal, draw.uniform)"
    return f"integrated(lambda draw: {sides})[0]"


@pytest.mark.parametrize("case", MEANS)
def test_a_mean_is_enclosed_and_estimated(case):
    relation = exactly(mean_of(case))
    holds(relation.lhs, *MEANS[case])
    assert str(relation.rhs) == "1/3" or "expit" in case
    if "> 9" not in case and "0.49" not in case:
        with np.errstate(all="ignore"):
            estimate = eval(mean_of(case), NAMES).lhs
        assert estimate == pytest.approx(relation.lhs.approximately(), rel=MEANS[case][1] * 10)
