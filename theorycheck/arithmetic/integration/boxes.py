"""Enclose the integral over one box, which has a piece for each variable."""

import math
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
from flint import acb, arb, fmpq

from theorycheck.arithmetic.arrays import Array
from theorycheck.arithmetic.integration import balls, growth
from theorycheck.arithmetic.integration.balls import Evaluation, Interval, Unbounded, finite
from theorycheck.arithmetic.integration.formulas import Formula, Integrand
from theorycheck.arithmetic.integration.growth import Growth
from theorycheck.arithmetic.integration.monomials import Monomial
from theorycheck.arithmetic.integration.pieces import Piece, normal_density
from theorycheck.arithmetic.mode import Undefined
from theorycheck.arithmetic.values import ONE

_MOST_FORKS = 40
#: Gauss's nodes on each axis, by the number of axes.
_NODES = {1: 20, 2: 12}
#: The sum of the half-axes of the ellipse around [-1, 1] in which a formula has to be analytic.
_RHO = fmpq(3)


@cache
def _rule(count: int) -> Array:
    """Gauss's nodes and weights on [-1, 1], shape (2, count)."""
    return np.array([arb.legendre_p_root(count, i, weight=True) for i in range(count)]).T


def _is_undefined(formula: Formula, signs: tuple[int, ...]) -> bool:
    """An infinity at a tie, such as log 0, counts as that too."""
    value = formula.parameter
    return type(value) is float and (math.isnan(value) or 0 in signs)


class Box:
    """Its enclosure holds if the integral exists, so that undefined paths have no measure."""

    def __init__(self, integrand: Integrand, entry: int, pieces: tuple[Piece, ...]) -> None:
        self.pieces = pieces
        #: None if no bound was found.
        self.enclosure: arb | None = None
        #: The part of its radius that splitting can remove.
        self.error = arb(0)
        #: Roughly the integral of |f|, where that is known, and else less.
        self.size = arb(0)
        self._approaches = [piece.approach(axis) for axis, piece in enumerate(pieces)]
        tails = {axis for axis, piece in enumerate(pieces) if not piece.is_finite}
        #: Those along which a split would help, if that is known.
        self.axes = {axis for axis in tails if not self._approaches[axis]}
        with suppress(Unbounded):
            self._value = self._evaluation()
            formulas = self._formulas(integrand, entry)
            self._by_range(formulas)
            self.axes = tails or self.axes
            if len(formulas) == 1 and not tails:
                self._by_gauss(formulas[0])

    def _evaluation(self) -> Evaluation:
        if not any(self._approaches):
            return Evaluation(
                [Interval(piece.ball()) for piece in self.pieces], Interval, balls.real
            )
        pairs = zip(self.pieces, self._approaches, strict=True)
        points = [near[1] if near else Growth(piece.ball()) for piece, near in pairs]
        return Evaluation(points, Growth, growth.function)

    def _signs(self, formula: Formula) -> tuple[int, ...]:
        with suppress(Unbounded):
            return (self._value(formula).sign(),)
        self.axes |= formula.axes
        return -1, 0, 1

    def _formulas(self, integrand: Integrand, entry: int) -> list[Formula]:
        """Those of all the paths that a point of the box may take."""
        found, waiting, forks = [], list[tuple[int, ...]]([()]), 0
        while waiting:
            signs = waiting.pop()
            step = integrand.after(signs)
            if isinstance(step, Formula):
                possible = self._signs(step)
                waiting += [(*signs, sign) for sign in possible]
                forks += len(possible) > 1
                if forks > _MOST_FORKS:
                    raise Unbounded
            elif len(step) and not _is_undefined(step[entry], signs):
                found.append(step[entry])
        if not found:
            raise Undefined("an integrand is undefined on part of its range")
        return list(dict.fromkeys(found))

    def _by_range(self, formulas: list[Formula]) -> None:
        try:
            self.enclosure = finite(self._integral_of_any([*map(self._value, formulas)]))
        except Unbounded as failure:
            self.axes = set(failure.axes)
            raise
        self.error, self.size = self.enclosure.rad(), self.enclosure.abs_lower()

    def _integral_of_any(self, found: list[Any]) -> Any:
        """Of a function that agrees at each point with one of these intervals or growths."""
        with suppress(Unbounded):
            heights = Interval(*(x.range() for x in found)).range()
            return heights * math.prod(piece.mass() for piece in self.pieces)
        density, variables = Monomial(ONE, {}), [near[0] for near in self._approaches if near]
        for piece, near in zip(self.pieces, self._approaches, strict=True):
            density *= near[2] if near else Monomial(piece.mass(), {})
        terms = (term for x in found for term in x.monomials if not arb(term.factor).is_zero())
        return arb(0, 1) * sum((term * density).integral(variables) for term in terms)

    def _gauss_error(self, formula: Formula, axis: int) -> arb:
        """Trefethen, Approximation Theory and Approximation Practice, Theorem 19.3."""
        points, piece = [acb(each.ball()) for each in self.pieces], self.pieces[axis]
        ellipse = acb(arb(0, 1) * (_RHO + 1 / _RHO) / 2, arb(0, 1) * (_RHO - 1 / _RHO) / 2)
        points[axis] = (piece.low + piece.high + (piece.high - piece.low) * ellipse) / 2
        largest = Evaluation(points, acb, balls.analytic)(formula)
        for each, point in zip(self.pieces, points, strict=True):
            largest *= (each.high - each.low) * (normal_density(point) if each.is_normal else 1)
        count = _NODES[len(self.pieces)]
        share = fmpq(32, 15) / (_RHO**2 - 1) / _RHO ** (2 * count - 2)
        return arb((finite(largest).abs_upper() * share).upper())

    def _by_gauss(self, formula: Formula) -> None:
        try:
            errors = [self._gauss_error(formula, axis) for axis in range(len(self.pieces))]
        except Unbounded as failure:
            self.axes = set(failure.axes)
            return
        error: Any = sum(errors)
        self.axes = {errors.index(max(errors))}
        if self.error < error:
            return
        nodes, shares = _rule(_NODES[len(self.pieces)])
        points, weights = [], []
        for piece in self.pieces:
            half = arb(piece.high - piece.low) / 2
            points.append((nodes + 1) * half + piece.low)
            weights.append(shares * half)
            if piece.is_normal:
                weights[-1] *= np.array([normal_density(x) for x in points[-1]])
        heights = Evaluation(list(np.ix_(*points)), arb, balls.at_points)(formula)
        terms = math.prod(np.ix_(*weights)) * heights
        self.enclosure = finite(np.sum(terms) + arb(0, 1) * error)
        self.error = error.upper()
        self.size = (np.sum(np.abs(terms)) - error).lower().max(arb(0))
