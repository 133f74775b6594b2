"""Show that no point takes a path, by a weighted sum of its linear guards that cannot hold.

The simplex method only proposes the weights. A maximum is a variable that is at least each of its
operands; where that is not enough, it equals one of them, and each case is ruled out in turn.
"""

from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from flint import arb, fmpq

from theorycheck.arithmetic import Array
from theorycheck.arithmetic.programs import maximise
from theorycheck.arithmetic.unknowns.paths import Path
from theorycheck.arithmetic.unknowns.polynomials import Expansion
from theorycheck.arithmetic.unknowns.terms import Term, as_term
from theorycheck.decide.inner.subdivision import Allowance

_ZERO, _ONE = fmpq(0), fmpq(1)


def _fraction(x: float) -> Any:
    return fmpq(*x.as_integer_ratio())


class Row(NamedTuple):
    """`slopes @ x + offset` is at least 0, or above 0 if it is strict."""

    slopes: Array
    offset: Any
    is_strict: bool = False


def is_contradiction(rows: list[Row], weights: Array, ends: Array) -> bool:
    """Whether the weighted sum of the rows fails all over a box with (2, n) ends."""
    used = [(weight, row) for weight, row in zip(weights, rows, strict=True) if weight > 0]
    slopes = sum(row.slopes * weight for weight, row in used)
    most = sum(row.offset * weight for weight, row in used) + (ends * slopes).max(axis=0).sum()
    return bool(most < 0 or (most == 0 and any(row.is_strict for _, row in used)))


class _Relaxation:
    """Linear rows that hold wherever the guards do."""

    def __init__(self, path: Path, expansion: Expansion, allowance: Allowance) -> None:
        self.expansion, self.allowance = expansion, allowance
        self.maxima = [x for x in expansion.atoms if x.operation == "maximum" and x.span.is_bounded]
        self.columns = {x: i for i, x in enumerate([*path.variables, *self.maxima])}
        self.ends = np.array([[_fraction(end) for end in x.span] for x in self.columns]).T
        self.rows = [row for guard in path.guards for row in self._rows(*guard)]
        for maximum in self.maxima:
            for operand in maximum.operands:
                self.rows += self._rows(operand, sign=-1, plus=maximum)
        for group in path.simplices:
            total = self._only(group, np.full(len(self.columns), _ONE))
            self.rows += [Row(total, -_ONE), Row(-total, _ONE)]
        for group in path.balls:
            # By Cauchy-Schwarz, in the direction in which each row would like to go.
            directions = [self._only(group, row.slopes) for row in self.rows]
            lengths = [arb(each.dot(each)).sqrt().upper().fmpq() for each in directions]
            self.rows += [Row(-x, n) for x, n in zip(directions, lengths, strict=True) if n]

    def _only(self, group: list[Term], slopes: Array) -> Array:
        return np.where([x in group for x in self.columns], slopes, np.array(_ZERO))

    def _rows(
        self, term: Term, is_strict: bool = False, sign: int = 1, plus: Term | None = None
    ) -> list[Row]:
        """A row that is at least `sign * term` everywhere, if there is one. `plus` is added to it,
        or taken from it if the sign is 1."""
        if (monomials := self.expansion.polynomial(term)) is None:
            return []
        slopes, offset = np.full(len(self.columns), _ZERO), _ZERO
        if plus:
            slopes[self.columns[plus]] -= sign
        for scale, atoms in monomials:
            varying = [x for x in atoms if x in self.columns]
            column = self.columns[varying[0]] if len(varying) == 1 else None
            fixed = [x for x in atoms if column is None or x not in varying]
            middle, radius = _ONE, _ZERO
            if fixed:
                if not (span := reduce(Term.__mul__, fixed, as_term(_ONE)).span).is_bounded:
                    return []
                low, high = map(_fraction, span)
                middle, radius = (low + high) / 2, (high - low) / 2
            if column is None:
                offset += sign * scale * middle + abs(scale) * radius
            else:
                slopes[column] += sign * scale * middle
                offset += abs(scale) * radius * abs(self.ends[:, column]).max()
        return [Row(slopes, offset, is_strict)]

    def _point(self, rows: list[Row]) -> Array | None:
        """One that may meet the rows, or None if they are shown to contradict each other."""
        (low, high), n = self.ends, len(self.columns)
        self.allowance.spend(2 * (len(rows) + n) * (n + 1) ** 2)
        # In x - low, and a last variable by which the strict rows hold.
        A = np.array([[*-row.slopes, fmpq(row.is_strict)] for row in rows]).reshape(-1, n + 1)
        b = [row.slopes @ low + row.offset for row in rows]
        unit = np.eye(n + 1, dtype=int).astype(object) * _ONE
        found = maximise(unit[n], np.vstack([A, unit]), np.array([*b, *(high - low), _ONE]))
        if is_contradiction(rows, found.multipliers[: len(rows)], self.ends):
            return None
        return np.asarray(low + found.point[:n])

    def is_empty(self, rows: list[Row], maxima: list[Term]) -> bool:
        if (point := self._point(rows)) is None:
            return True
        for maximum in reversed(maxima):
            cases = [self._rows(operand, plus=maximum) for operand in maximum.operands]
            if all(case and case[0].slopes @ point + case[0].offset < 0 for case in cases):
                others = [x for x in maxima if x is not maximum]
                return all(self.is_empty(rows + case, others) for case in cases)
        return False


def has_dual(path: Path, expansion: Expansion, allowance: Allowance) -> bool:
    """Whether the linear guards alone show that no point takes the path."""
    if not path.variables:
        return False
    relaxation = _Relaxation(path, expansion, allowance)
    return relaxation.is_empty(relaxation.rows, relaxation.maxima)
