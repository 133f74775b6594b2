"""Evaluate a formula on real intervals, on complex balls, or at many points."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from flint import acb, arb

from theorycheck.arithmetic.integration.formulas import Formula

_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "*": operator.mul,
    "negate": operator.neg,
}
_MONOTONE = ("exp", "log", "atan", "tanh", "erf", "erfc")


class Unbounded(Exception):
    """No bound was found, which does not mean that there is none."""

    #: The variables of the step at which it was lost, if it was at one.
    axes: frozenset[int] = frozenset()


def finite(ball: Any) -> Any:
    if not ball.is_finite():
        raise Unbounded
    return ball


class Interval:
    """Unlike a ball, it can span many magnitudes and still be positive."""

    def __init__(self, *numbers: Any) -> None:
        """The least one that holds these fractions and balls."""
        balls = [finite(arb(x)) for x in numbers]
        self.low: arb = min(x.lower() for x in balls)
        self.high: arb = max(x.upper() for x in balls)

    def __add__(self, other: "Interval") -> "Interval":
        return Interval(self.low + other.low, self.high + other.high)

    def __mul__(self, other: "Interval") -> "Interval":
        return Interval(*(a * b for a in (self.low, self.high) for b in (other.low, other.high)))

    def __neg__(self) -> "Interval":
        return Interval(-self.high, -self.low)

    def range(self) -> arb:
        return self.low.union(self.high)

    def sign(self) -> int:
        if not (self.low > 0 or self.high < 0 or self.low == self.high):
            raise Unbounded
        return (self.low > 0) - (self.high < 0)


def real(name: str, x: Interval, exponent: Any = None) -> Interval:
    """A function's range. A power is taken only on paths where its base is positive."""
    ends, spans_zero = (x.low, x.high), x.low <= 0 <= x.high
    if name == "square":
        return Interval(*(end * end for end in ends), *[0] * spans_zero)
    if name == "inverse":
        if spans_zero:
            raise Unbounded
        return Interval(*(1 / end for end in ends))
    if name == "power":
        return Interval(*(0 if end <= 0 < exponent else _positive(end) ** exponent for end in ends))
    if name in _MONOTONE:
        return Interval(*(getattr(end, name)() for end in ends))
    return Interval(getattr(x.range(), name)())


def _positive(x: arb) -> arb:
    if not x > 0:
        raise Unbounded
    return x


def analytic(name: str, z: acb, exponent: Any = None) -> Any:
    """A function's range, unless it may have a pole or a branch cut there."""
    if name in ("log", "power"):
        logarithm = finite(z.log(analytic=True))
        return logarithm if name == "log" else finite((logarithm * exponent).exp())
    if name == "atan" and z.real.contains(0) and not abs(z.imag) < 1:
        raise Unbounded
    if name == "lgamma" and not z.real > 0:
        raise Unbounded
    return finite(z * z if name == "square" else 1 / z if name == "inverse" else getattr(z, name)())


def at_points(name: str, x: Any, exponent: Any = None) -> Any:
    """On an array of narrow balls."""
    if name in ("square", "inverse", "power"):
        return x * x if name == "square" else 1 / x if name == "inverse" else x**exponent
    return np.frompyfunc(getattr(arb, name), 1, 1)(x)


class Evaluation:
    """The values of formulas, in an arithmetic that is given by its constants and its functions."""

    def __init__(
        self, variables: list[Any], constant: Callable[[Any], Any], function: Callable[..., Any]
    ) -> None:
        self._variables, self._constant, self._function = variables, constant, function
        self._known: dict[Formula, Any] = {}

    def __call__(self, formula: Formula) -> Any:
        for step in formula.steps:
            try:
                if step not in self._known:
                    self._known[step] = self._value(step)
            except Unbounded as error:
                error.axes = step.axes
                raise
        return self._known[formula]

    def _value(self, step: Formula) -> Any:
        name, operands = step.operation, [self._known[each] for each in step.operands]
        if name == "variable":
            return self._variables[step.parameter]
        if name == "constant":
            if type(step.parameter) is float:
                raise Unbounded
            return self._constant(step.parameter)
        if name in _OPERATORS:
            return _OPERATORS[name](*operands)
        return self._function(name, *operands, step.parameter)
