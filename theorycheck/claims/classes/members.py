"""What a claim is handed for a class: one function or one set, defined on all of R^d.

It does not depend on the calls that are made. So it may be asked at irrational points, in any
branch and inside trials, and one point always has one answer.
"""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from theorycheck.arithmetic import Array, Number, number, to_float
from theorycheck.arithmetic.mode import Uncertifiable, Undefined, current_run
from theorycheck.arithmetic.unknowns.terms import Term
from theorycheck.claims.calculus import as_numbers
from theorycheck.claims.classes.maxima import Pieces, squares
from theorycheck.claims.classes.tables import FunctionLimits, Table
from theorycheck.errors import InputError


def _as_numbers(x: Any, shape: tuple[int, ...], complaint: str) -> Any:
    """In the arithmetic that is in force."""
    numbers = as_numbers(x, complaint)
    if numbers.shape != shape:
        kind = f"an array of shape {numbers.shape}" if numbers.shape else "a single number"
        raise InputError(f"{complaint}, not {kind}")
    if current_run() and any(isinstance(each.value, Term) for each in numbers.flat):
        # A quantifier's certificate would have to follow every way through the pieces.
        raise Uncertifiable("an inner variable reaches a function or a set of a class")
    is_finite = [each.is_finite for each in numbers.flat] if current_run() else np.isfinite(numbers)
    if not np.all(is_finite):
        raise Undefined("a class's member was asked at an infinite or undefined point")
    return numbers[()]


class Member(ABC):
    dimension: int

    def _point(self, x: Any, call: str) -> Array:
        shape = (self.dimension,)
        return np.asarray(_as_numbers(x, shape, f"{call} takes a point of shape {shape}"))


class Function(Member):
    """A member of `Convex` or `Smooth`."""

    limits: FunctionLimits

    def __call__(self, x: Any) -> Number:
        return self.at(self._point(x, "f(x)"))[0]

    def grad(self, x: Any) -> Array:
        """The gradient. At a kink it is one subgradient, the same at each call."""
        return self.at(self._point(x, "f.grad(x)"))[1].copy()

    def prox(self, x: Any, step: Number) -> Array:
        """The z that minimises f(z) + |z - x|^2 / (2 step)."""
        self._require_convex("prox")
        x = self._point(x, "f.prox(x, step)")
        step = _as_numbers(step, (), "f.prox(x, step) takes one number as its step")
        if step < 0:
            raise ArithmeticError("the step of f.prox(x, step) is negative")
        return (self.proximal(x, step) if step > 0 else x).copy()

    @property
    def minimizer(self) -> Array:
        self._require_convex("minimizer")
        return self.lowest()[0].copy()

    @property
    def minimum(self) -> Number:
        self._require_convex("minimum")
        return self.lowest()[1]

    def _require_convex(self, name: str) -> None:
        if not self.limits.has_minimizer:
            raise InputError(
                f"a Smooth function need not be convex or bounded below, so it has no {name}; "
                "use Convex(..., smooth=L), or the value at the last point in place of the minimum"
            )

    @abstractmethod
    def at(self, x: Array) -> tuple[Number, Array]:
        """The value and the gradient."""

    @abstractmethod
    def proximal(self, x: Array, step: Number) -> Array: ...

    @abstractmethod
    def lowest(self) -> tuple[Array, Number]: ...


class Set(Member):
    """A member of `ConvexSet`."""

    def project(self, x: Any) -> Array:
        """The nearest point of the set."""
        return self.nearest(self._point(x, "K.project(x)")).copy()

    def __contains__(self, x: Any) -> NoReturn:
        raise InputError("for any point of a convex set K, take K.project(y) of a variable y")

    @abstractmethod
    def nearest(self, x: Array) -> Array: ...


class Interpolant(Function):
    """The function through a table that meets the conditions of its class."""

    def __init__(self, limits: FunctionLimits, *columns: Array) -> None:
        self.limits, self.table = limits, Table(*columns)
        self.dimension = self.table.points.shape[1]
        self._pieces = limits.pieces(self.table)

    @cached_property
    def _in_floats(self) -> "Interpolant":
        """For `simulate`, which steps out of an exact run."""
        least, most = self.limits.least, self.limits.most
        most = None if most is None else to_float(most)
        limits = replace(self.limits, least=to_float(least), most=most)
        return Interpolant(limits, *map(to_float, self.table))

    def at(self, x: Array) -> tuple[Number, Array]:
        if x.dtype != self.table.points.dtype:
            return self._in_floats.at(x)
        pieces, least = self._pieces, self.limits.least
        if self.limits.has_kinks or self.limits.is_quadratic:
            # At a kink the nearest row decides, so that each row's point has that row's gradient.
            rows = pieces.highest(x)
            row = rows[np.argmin(squares(self.table.points[rows] - x))]
            slope = pieces.slopes[row]
            value = pieces.intercepts[row] + slope @ x
        else:
            value, slope = pieces.at(x)
        return value + least * squares(x) / 2, slope + least * x

    def proximal(self, x: Array, step: Number) -> Array:
        if x.dtype != self.table.points.dtype:
            return self._in_floats.proximal(x, step)
        # The quadratic part shrinks the point and the step. The rest is a gradient step on the
        # Moreau envelope, which has the same pieces and is softer by the step.
        x, step = (each / (1 + step * self.limits.least) for each in (x, step))
        envelope = replace(self._pieces, softness=self._pieces.softness + step)
        return np.asarray(x - step * envelope.at(x)[1])

    def lowest(self) -> tuple[Array, Number]:
        return number(self.table.points[0]), number(self.table.values[0])


class Hull(Set):
    """The convex hull of some points (n, d)."""

    def __init__(self, points: Array) -> None:
        self.points, self.dimension = points, points.shape[1]

    def nearest(self, x: Array) -> Array:
        # About its first point, floats lose nothing to the set's distance from 0.
        points = number(self.points)
        corners = points - points[0]
        return np.asarray(points[0] + Pieces(corners, 0 * corners[:, 0], 1).at(x - points[0])[1])
