"""A stretch of one axis, and the measure on it."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from fractions import Fraction

from flint import arb, fmpq

from theorycheck.arithmetic.integration.balls import Unbounded
from theorycheck.arithmetic.integration.growth import Growth
from theorycheck.arithmetic.integration.monomials import (
    LEAST_START,
    LOG,
    Monomial,
    Variable,
    powers,
)
from theorycheck.arithmetic.values import ONE, ZERO, Value

#: As a share of its place: balls cannot tell the ends of a narrower piece apart.
_NARROWEST = fmpq(1, 2**130)


@dataclass(frozen=True)
class Piece:
    """Its ends are rational or infinite."""

    low: Value
    high: Value
    #: Whether the measure is the standard normal law, and not length.
    is_normal: bool = False
    #: The ends of the whole range.
    ends: tuple[Value, ...] = ()
    splits: int = 0

    @property
    def is_finite(self) -> bool:
        return type(self.low) is fmpq and type(self.high) is fmpq

    @property
    def can_split(self) -> bool:
        return not self.is_finite or self.high - self.low > _NARROWEST * abs(self.low)

    def _middle(self) -> Value:
        """A plain fraction if one is near, since kinks and poles tend to lie at those."""
        if type(self.low) is float:
            return ZERO if type(self.high) is float or self.high > 0 else min(2 * self.high, -ONE)
        if type(self.high) is float:
            return ZERO if self.low < 0 else max(2 * self.low, ONE)
        middle, width = (self.low + self.high) / 2, self.high - self.low
        most = max(math.isqrt(int((1 / width).floor())) // 2, 1)
        plain = fmpq(
            *Fraction(int(middle.p), int(middle.q)).limit_denominator(most).as_integer_ratio()
        )
        return plain if 4 * abs(plain - middle) <= width else middle

    def halves(self) -> list[Piece]:
        middle, deeper = self._middle(), replace(self, splits=self.splits + 1)
        return [replace(deeper, high=middle), replace(deeper, low=middle)]

    def ball(self) -> arb:
        if not self.is_finite:
            raise Unbounded
        return arb(self.low).union(arb(self.high))

    def mass(self) -> arb:
        if not self.is_normal:
            self.ball()
            return arb(self.high - self.low)
        # Far out, only the smaller tails keep their digits.
        sign = -1 if type(self.high) is fmpq and self.high <= 0 else 1
        low, high = (_twice_the_tail(sign * end) for end in (self.low, self.high))
        return sign * (low - high) / 2

    def approach(self, axis: int) -> tuple[Variable, Growth, Monomial] | None:
        """The piece as t goes to infinity, if it is a tail or lies against a plain fraction.

        Gives t, the point in terms of t, and the density of the measure in t.
        """
        for end, other, inwards in ((self.low, self.high, ONE), (self.high, self.low, -ONE)):
            if type(other) is float:
                continue
            if type(end) is float and -inwards * other >= LEAST_START:
                t = Variable(axis, abs(other))
                bell = Monomial(normal_density(arb(0)), {(t, fmpq(2)): fmpq(-1, 2)})
                point = Growth(ZERO, [Monomial(-inwards, {(t, LOG): ONE})])
                return t, point, bell if self.is_normal else Monomial(ONE, {})
            if type(end) is fmpq:
                t = Variable(axis, 1 / abs(other - end))
                is_whole_end = any(type(each) is fmpq and each == end for each in self.ends)
                if t.start >= LEAST_START * (1 if is_whole_end else end.q**2):
                    height = normal_density(self.ball()) if self.is_normal else ONE
                    point = Growth(end, [Monomial(inwards, {(t, LOG): -ONE})])
                    return t, point, Monomial(height, {}) * powers({t: fmpq(-2)})
        return None


def _twice_the_tail(x: Value) -> arb:
    if type(x) is float:
        return arb(0 if x > 0 else 2)
    return (arb(x) / arb(2).sqrt()).erfc()


def normal_density(x: Value) -> Value:
    """Of a real or a complex ball."""
    return (-x * x / 2).exp() / (2 * arb.pi()).sqrt()
