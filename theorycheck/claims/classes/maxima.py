"""A maximum of affine functions with its kinks rounded, in floats and in exact numbers alike.

With slopes G (n, d), intercepts b (n,) and softness s >= 0, it is

    h(x) = the maximum over probability vectors w of  w . (b + G x) - s |G'w|^2 / 2.

Whatever G and b are, h is convex and 1/s-smooth, and the best G'w is its gradient.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from theorycheck.arithmetic import Array, Number, elimination, exact
from theorycheck.arithmetic.mode import Undefined, is_differentiating


def squares(vectors: Array) -> Any:
    return (vectors * vectors).sum(axis=-1)


def inner_products(left: Array, right: Array) -> Array:
    """(m, d), (n, d) -> (m, n)."""
    return elimination.product(left, right.T) if left.dtype == object else left @ right.T


def rounding_of(*terms: Array) -> Number:
    """By how much sums of such terms may differ and still be tied: by nothing, if exact."""
    return 0 if terms[0].dtype == object else 1e-13 * sum(abs(term).max() for term in terms)


def distinct_rows(*columns: Array) -> list[int]:
    """The numbers of the rows that repeat no earlier one."""
    rows = list(map(tuple, np.column_stack(columns)))
    return [rows.index(row) for row in dict.fromkeys(rows)]


@dataclass(frozen=True)
class Pieces:
    slopes: Array
    intercepts: Array
    softness: Number

    def heights(self, points: Array) -> Array:
        """(m, d) -> (m, n): each affine function at each point."""
        return np.asarray(inner_products(points, self.slopes) + self.intercepts)

    def highest(self, x: Array) -> Array:
        """The numbers of the affine functions that are largest at x."""
        rises = self.slopes @ x
        top = np.argmax(self.intercepts + rises)
        # As differences, equal pieces are tied exactly even where x is irrational.
        leads = self.intercepts - self.intercepts[top] + (self.slopes - self.slopes[top]) @ x
        return np.flatnonzero(leads >= -rounding_of(self.intercepts, rises))

    def at(self, x: Array) -> tuple[Number, Array]:
        """h(x) and its gradient, for a softness above 0."""
        firsts = distinct_rows(self.slopes, self.intercepts) if is_differentiating() else []
        if 0 < len(firsts) < len(self.slopes):
            # A piece is tied with its copy at every x, which would pass for a kink.
            return Pieces(self.slopes[firsts], self.intercepts[firsts], self.softness).at(x)
        weights = self._best_weights(x)
        slope = weights @ self.slopes
        return weights @ self.intercepts + slope @ x - self.softness * squares(slope) / 2, slope

    def _best_weights(self, x: Array) -> Array:
        """The weights are best if they lie on pieces that are highest at x - s G'w.

        This is a dual active-set method. The active pieces stay tied at that point, and weight
        moves to a piece that leads them, until it is tied too or an active one runs out.
        """
        rises, count = self.slopes @ x, len(self.slopes)
        noise = rounding_of(self.intercepts, rises)
        units = np.eye(count, dtype=int)
        units = exact(units) if x.dtype == object else units.astype(float)
        alone = self.intercepts + rises - self.softness * squares(self.slopes) / 2
        active, entering = [int(np.argmax(alone))], None
        weights: Array = units[active[0]]
        for _ in range(50 * count):
            moves, turns, gaps = self._beyond(active, units)
            leads = gaps + turns @ (x - self.softness * (weights @ self.slopes))
            if entering is None:
                ahead = [j for j in range(count) if j not in active and leads[j] > noise]
                if not ahead:
                    return weights
                entering = max(ahead, key=lambda j: leads[j])
            move, closing = moves[entering], self.softness * squares(turns[entering])
            room, leaving = min((weights[k] / -move[k], k) for k in active if move[k] < 0)
            if leads[entering] < closing * room:
                weights = weights + leads[entering] / closing * move
                active, entering = [*active, entering], None
                continue
            weights = weights + room * move
            weights[leaving] = 0 * room
            active.remove(leaving)
            if not active:
                # Only rounding leads here, since the start was the best single piece.
                active, entering = [entering], None
        raise Undefined("rounding kept a class's member from being evaluated")

    def _beyond(self, active: list[int], units: Array) -> tuple[Array, Array, Array]:
        """For each piece, the move of weight to it that keeps the active ones tied: (n, n).

        Also what that move adds to the slope (n, d) and to the intercept (n,). None depends on
        x, so a tie that holds at every x is an exact 0 even where x is irrational.
        """
        first, *others = active
        moves, turns, gaps = (x - x[first] for x in (units, self.slopes, self.intercepts))
        for k in others:
            shares = turns @ turns[k] / squares(turns[k])
            moves, turns, gaps = (x - np.multiply.outer(shares, x[k]) for x in (moves, turns, gaps))
        return moves, turns, gaps
