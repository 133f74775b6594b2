"""Evaluate a formula on a whole tail, or right up to a singular point, as a sum of monomials."""

from __future__ import annotations

import math
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from flint import arb, arb_series, fmpq

from theorycheck.arithmetic.integration import balls
from theorycheck.arithmetic.integration.balls import Interval, Unbounded, finite
from theorycheck.arithmetic.integration.monomials import LOG, LOG_LOG, Monomial, collapsed, powers
from theorycheck.arithmetic.values import ONE, ZERO, Value

_MOST_TERMS = 16
#: Bounds on the size of the functions that have one.
_BOUNDS = {"sin": 1, "cos": 1, "tanh": 1, "erf": 1, "atan": 2, "erfc": 2}
_SPECIAL = {("exp", ZERO): ONE, ("cos", ZERO): ONE, ("erfc", ZERO): ONE, ("log", ONE): ZERO}
_SPECIAL |= {("power", ONE): ONE, ("inverse", ONE): ONE}
_WITH_SERIES = ("exp", "log", "sin", "cos", "atan", "erf", "erfc", "power")


class Growth:
    """A constant, which is kept apart so that it can cancel exactly, plus monomials."""

    def __init__(self, constant: Value, terms: Iterable[Monomial] = ()) -> None:
        merged: list[Monomial] = []
        for term in terms:
            like = next((each for each in merged if term.is_like(each)), None)
            if like:
                merged.remove(like)
                term = Monomial(like.factor + term.factor, term.rates)
            if not term.rates:
                constant += term.factor
            elif not arb(term.factor).is_zero():
                merged.append(term)
        self.constant = constant
        self.terms = merged if len(merged) <= _MOST_TERMS else [collapsed(merged)]

    @property
    def monomials(self) -> list[Monomial]:
        is_absent = self.terms and arb(self.constant).is_zero()
        return self.terms if is_absent else [Monomial(self.constant, {}), *self.terms]

    def __add__(self, other: Growth) -> Growth:
        return Growth(self.constant + other.constant, self.terms + other.terms)

    def __mul__(self, other: Growth) -> Growth:
        return Growth(ZERO, [a * b for a in self.monomials for b in other.monomials])

    def __neg__(self) -> Growth:
        return self * Growth(-ONE)

    def range(self) -> arb:
        return sum((term.range() for term in self.terms), arb(self.constant))

    def sign(self) -> int:
        return Interval(collapsed(self.monomials).factor).sign()


def _fraction() -> arb:
    return arb(0).union(arb(1))


def _at(name: str, x: Value, exponent: Value = None) -> Value:
    """A function's value, which is rational at its special points: exp(0) - 1 has to vanish."""
    if type(x) is fmpq and (name, x) in _SPECIAL:
        return _SPECIAL[name, x]
    return balls.real(name, Interval(x), exponent).range()


def _coefficient(order: int, name: str, x: arb, exponent: Value) -> Any:
    """Of the function's Taylor series, anywhere in the ball."""
    if name in ("log", "power") and not x > 0:
        raise Unbounded
    line = arb_series([x, 1], prec=order + 1)
    series = (line.log() * exponent).exp() if name == "power" else getattr(line, name)()
    return finite(series[order])


def _by_taylor(name: str, x: Growth, exponent: Value) -> Growth:
    """To first order around the constant, with Lagrange's remainder."""
    rest, whole = Growth(ZERO, x.terms), x.range().union(arb(x.constant))
    if not abs(rest.range()) < 1 or name not in _WITH_SERIES:
        raise Unbounded
    bend = Growth(_coefficient(2, name, whole, exponent))
    slope = Growth(_coefficient(1, name, arb(x.constant), exponent))
    return Growth(_at(name, x.constant, exponent)) + rest * (slope + rest * bend)


def _exp_of_growing(term: Monomial) -> Monomial:
    (t, scale), rate = next(iter(term.rates.items()))
    if len(term.rates) == 1 and type(rate) is fmpq:
        if scale == LOG and rate > 0:
            return Monomial(ONE, {(t, rate): term.factor})
        if scale == LOG_LOG and rate == 1:
            return Monomial(ONE, {(t, LOG): term.factor})
    if term.factor < 0:
        # It is below -c t ** power, where 1 / c bounds t ** power over its size.
        for power in (fmpq(2), ONE, fmpq(1, 4)):
            with suppress(Unbounded):
                ratio = (powers({t: power}) * term.powered(1 / term.factor, -ONE)).range()
                return Monomial(_fraction(), {(t, power): -1 / arb(ratio).abs_upper()})
        return Monomial(_fraction(), {})
    # A product of n powers is at most the mean of their n-th powers.
    tops = {t: arb(term.rates.get((t, LOG), ZERO)).upper().fmpq() for t in term.variables}
    tops = {t: max(fmpq((8 * top).ceil(), 8), fmpq(1, 8)) for t, top in tops.items()}
    share = (term * powers(tops).powered(ONE, -ONE)).range() * _fraction() / len(tops)
    return Monomial(ONE, {(t, len(tops) * top): share for t, top in tops.items()})


def _exp(x: Growth) -> Growth:
    bounded, growing = [], []
    for term in x.terms:
        try:
            term.range()
            bounded.append(term)
        except Unbounded:
            growing.append(_exp_of_growing(term))
    factor = _at("exp", Growth(x.constant, bounded).range() if bounded else x.constant)
    return Growth(ZERO, [math.prod(growing, start=Monomial(factor, {}))])


def _log(x: Monomial) -> Growth:
    terms = []
    for (t, scale), rate in x.rates.items():
        if scale > 0:
            terms.append(Monomial(rate, {(t, LOG): scale}))
        else:  # log log t is a fraction of log t.
            terms.append(
                Monomial(rate if scale == LOG else rate * _fraction(), {(t, LOG_LOG): ONE})
            )
    return Growth(_at("log", x.factor), terms)


def _erfc(x: Growth) -> Growth:
    if x.sign() < 0:
        return Growth(fmpq(2)) + -_erfc(-x)
    return Growth(_fraction()) * _exp(-(x * x))


def function(name: str, x: Growth, exponent: Value = None) -> Growth:
    if not x.terms:
        return Growth(_at(name, x.constant, exponent))
    if name == "square":
        return x * x
    with suppress(Unbounded):
        if name == "inverse":
            return _by_taylor("power", x, -ONE)
        return _by_taylor(name, x, exponent)
    if name == "exp":
        return _exp(x)
    if name in ("inverse", "power", "log"):
        whole = collapsed(x.monomials)
        if name == "log":
            return _log(whole)
        factor = _at(name, whole.factor, exponent)
        return Growth(ZERO, [whole.powered(factor, exponent if name == "power" else -ONE)])
    with suppress(Unbounded):
        return Growth(_at(name, x.range()))
    if name in ("erf", "erfc"):
        with suppress(Unbounded):
            return _erfc(x) if name == "erfc" else Growth(ONE) + -_erfc(x)
    if name not in _BOUNDS:
        raise Unbounded
    return Growth(arb(0, _BOUNDS[name]))
