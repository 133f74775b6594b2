"""Bounds on products of powers, logarithms and exponentials, as variables t go to infinity."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from flint import arb, fmpq

from theorycheck.arithmetic.integration.balls import Interval, Unbounded
from theorycheck.arithmetic.values import ONE, ZERO, Value

#: The scales below every power of t: log t and log log t.
LOG, LOG_LOG = fmpq(0), fmpq(-1)
#: From here on log log t is above 1, so that its share of log t falls.
LEAST_START = 16


class Variable(NamedTuple):
    """A t that runs from `start` to infinity."""

    axis: int
    start: fmpq


@dataclass(frozen=True, eq=False)
class Monomial:
    """factor * exp(the sum of rate * s(t)), where the scale s is LOG_LOG, LOG or a power of t.

    A factor or a rate that is a ball may take any value in it, and another at each point.
    """

    factor: Value
    rates: dict[tuple[Variable, fmpq], Value]

    def __mul__(self, other: Monomial) -> Monomial:
        keys = self.rates | other.rates
        rates = {key: self.rates.get(key, ZERO) + other.rates.get(key, ZERO) for key in keys}
        kept = {key: rate for key, rate in rates.items() if rate != 0 or type(rate) is arb}
        return Monomial(self.factor * other.factor, kept)

    def powered(self, factor: Value, exponent: Value) -> Monomial:
        """With its rates multiplied by the exponent, and a new factor."""
        return Monomial(factor, {key: rate * exponent for key, rate in self.rates.items()})

    @property
    def variables(self) -> list[Variable]:
        return sorted({t for t, _ in self.rates})

    def is_like(self, other: Monomial) -> bool:
        """Whether the two surely differ in their factors only."""
        return all(type(rate) is fmpq for rate in self.rates.values()) and self.rates == other.rates

    def range(self) -> Value:
        if not self.rates:
            return self.factor
        exponent = sum((self._greatest_exponent(t) for t in self.variables), arb(0))
        return self.factor * exponent.exp().union(arb(0))

    def _greatest_exponent(self, t: Variable) -> arb:
        """The highest scale has to fall, and to outweigh from the start all that rise."""
        tops = {s: arb(rate).upper() for (each, s), rate in self.rates.items() if each == t}
        highest = max(tops)
        rising = sum((top * _at_start(s, t) for s, top in tops.items() if top > 0), arb(0))
        falling = sum((top * _at_start(s, t) for s, top in tops.items() if top < 0), arb(0))
        # Only then does each lower scale's share of the highest fall from the start.
        shares_fall = highest <= 0 or highest * _at_start(LOG, t) > 1
        if not rising.is_zero() and not (
            shares_fall and tops[highest] * _at_start(highest, t) + rising < 0
        ):
            raise Unbounded
        return (rising + falling).upper()

    def integral(self, variables: list[Variable]) -> arb:
        """A bound on the size of its integral over these variables."""
        bounds = []
        for excess in (ONE, fmpq(1, 4), fmpq(1, 16), fmpq(1, 64)):
            # The integral of t ** -(1 + excess) is known.
            with suppress(Unbounded):
                bound = arb((self * powers(dict.fromkeys(variables, 1 + excess))).range())
                for t in variables:
                    bound /= excess * arb(t.start) ** excess
                bounds.append(bound.abs_upper())
        if not bounds:
            raise Unbounded
        return min(bounds)


def _at_start(scale: fmpq, t: Variable) -> arb:
    start = arb(t.start)
    return start**scale if scale > 0 else start.log() if scale == LOG else start.log().log()


def powers(exponents: dict[Variable, fmpq]) -> Monomial:
    return Monomial(ONE, {(t, LOG): exponent for t, exponent in exponents.items()})


def collapsed(terms: list[Monomial]) -> Monomial:
    """A sum as one monomial: a multiple of the term that leads, or else of one between them all."""
    for leader in terms:
        with suppress(Unbounded):
            inverse = leader.powered(ONE, -ONE)
            shares = ((term * inverse).range() for term in terms if term is not leader)
            return Monomial(sum(shares, leader.factor), leader.rates)
    factors = [term.factor for term in terms]
    has_one_sign = all(x > 0 for x in factors) or all(x < 0 for x in factors)
    rates = {}
    for key in (key for term in terms for key in term.rates):
        rates[key] = Interval(*(term.rates.get(key, ZERO) for term in terms)).range()
    return Monomial(sum(factors) if has_one_sign else arb(0, 1) * sum(map(abs, factors)), rates)
