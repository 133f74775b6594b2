"""The interpolation conditions: which finite tables come from a member of a class.

They are those of Taylor, Hendrickx and Glineur. Less `least` |x|^2 / 2, each row of a function's
table gives one of its `Pieces`. The function that these make is always in the class, and it goes
through the table if each row's own piece is the highest at its place.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from theorycheck.arithmetic import Array, Number, minimum
from theorycheck.claims.classes.maxima import Pieces, inner_products, rounding_of, squares


class Table(NamedTuple):
    """(n, d), (n, d) and (n,)."""

    points: Array
    gradients: Array
    values: Array


def _shortening(square: Number, limit: Number) -> Number:
    """A rational factor that brings a length within a limit."""
    return limit * limit / square if square > limit * limit else 1


@dataclass(frozen=True)
class FunctionLimits:
    """A class of functions, with its parameters as numbers. None is no limit."""

    #: Bounds on the curvature.
    least: Number
    most: Number
    lipschitz: Number
    #: Whether the first row of a table is a minimizer.
    has_minimizer: bool

    @cached_property
    def is_quadratic(self) -> bool:
        return self.most is not None and bool(self.most == self.least)

    @cached_property
    def has_kinks(self) -> bool:
        return self.most is None

    def pieces(self, table: Table, extra_softness: Number = 0) -> Pieces:
        points, gradients, values = table
        is_hard = self.has_kinks or self.is_quadratic
        softness = (0 * self.least if is_hard else 1 / (self.most - self.least)) + extra_softness
        slopes = gradients - self.least * points
        rest = values - self.least * squares(points) / 2 - (slopes * points).sum(axis=1)
        return Pieces(slopes, rest + softness * squares(slopes) / 2, softness)

    def shortfalls(self, table: Table, extra_softness: Number = 0) -> Array:
        """(n, n): by how much value i is below what row j demands of it."""
        pieces = self.pieces(table, extra_softness)
        heights = pieces.heights(table.points - pieces.softness * pieces.slopes)
        return np.asarray(heights - heights.diagonal()[:, None])

    def problem(self, *columns: Array) -> str | None:
        """Why an exact table is not that of a member, or None if it is."""
        table = Table(*columns)
        if not len(table.points) == len(table.gradients) == len(table.values):
            return "its points, gradients and values differ in number"
        if self.has_minimizer and (table.gradients[0] != 0).any():
            return "the first row is the minimizer, so its gradient must be 0"
        for row, square in enumerate(squares(table.gradients)):
            if self.lipschitz is not None and square > self.lipschitz * self.lipschitz:
                return f"gradient {row} has squared norm {square}, above {self.lipschitz}^2"
        slopes = self.pieces(table).slopes
        for (i, j), shortfall in np.ndenumerate(self.shortfalls(table)):
            if i != j and (shortfall > 0 or (self.is_quadratic and (slopes[i] != slopes[j]).any())):
                return f"rows {i} and {j} break the interpolation condition"
        return None

    def mended(self, *columns: Array) -> Table:
        """A member's table, made of any other. One that meets the conditions stays as it is."""
        points, gradients, values = (column.copy() for column in columns)
        if self.has_minimizer:
            gradients[0] *= 0
        for row, square in enumerate(squares(gradients) if self.lipschitz is not None else []):
            gradients[row] *= _shortening(square, self.lipschitz)
        if self.is_quadratic:
            gradients = gradients[0] + self.least * (points - points[0])
        pieces = self.pieces(Table(points, gradients, values))
        places = points - pieces.softness * pieces.slopes
        if self.has_minimizer:
            at_minimizer = pieces.heights(places[:1])[0]
            drops = minimum(at_minimizer[0] - at_minimizer, 0)
            values, pieces = values + drops, replace(pieces, intercepts=pieces.intercepts + drops)
        heights = pieces.heights(places)
        noise = rounding_of(heights, pieces.intercepts)
        # A row whose piece is not the highest at its place moves onto the one that is.
        for row, best in enumerate(heights.argmax(axis=1)):
            if heights[row, best] > heights[row, row] + noise:
                slope = pieces.slopes[best]
                points[row] = x = places[row] + pieces.softness * slope
                gradients[row] = slope + self.least * x
                bends = pieces.softness * squares(slope) + self.least * squares(x)
                values[row] = heights[row, best] + bends / 2
        return Table(points, gradients, values)


@dataclass(frozen=True)
class SetLimits:
    """A class of convex sets. A member is the convex hull of some points (n, d)."""

    diameter: Number

    @staticmethod
    def squared_distances(points: Array) -> Array:
        products = inner_products(points, points)
        return np.asarray(products.diagonal()[:, None] + products.diagonal() - 2 * products)

    def problem(self, points: Array) -> str | None:
        if self.diameter is not None:
            for (i, j), square in np.ndenumerate(self.squared_distances(points)):
                if i < j and square > self.diameter * self.diameter:
                    return f"points {i} and {j} are further apart than the diameter"
        return None

    def mended(self, points: Array) -> tuple[Array]:
        if self.diameter is None:
            return (points,)
        factor = _shortening(self.squared_distances(points).max(), self.diameter)
        return (points[0] + factor * (points - points[0]),)


Limits = FunctionLimits | SetLimits
