"""Stand-ins for a member that is not chosen yet: each new call gets whatever answer it is given.

The search uses them to see a claim as a function of those answers. No verdict rests on them.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from theorycheck.arithmetic import Array, Number, minimum, to_float
from theorycheck.arithmetic.mode import Uncertifiable, is_differentiating
from theorycheck.claims.classes.maxima import inner_products, squares
from theorycheck.claims.classes.members import Function, Set
from theorycheck.claims.classes.tables import FunctionLimits, Limits, SetLimits, Table


class Call(NamedTuple):
    """With no point it asks for the minimizer, and with a step for a proximal point."""

    number: int
    point: Array | None = None
    step: Number = None


#: Gives a vector and a value. The vector is a gradient, or else a minimizer or a projection.
Answers = Callable[[Call], tuple[Array, Number]]


class _Memory:
    """Recognises a question that was asked before, up to rounding."""

    def __init__(self) -> None:
        self._rows: list[tuple[Array, int]] = []

    def add(self, question: Array, row: int) -> None:
        self._rows.append((to_float(question), row))

    def find(self, question: Array) -> int | None:
        if is_differentiating():
            # A free answer does not move with its point, so every derivative would be 0.
            raise Uncertifiable("it takes a derivative through one of its functions or sets")
        asked = to_float(question)
        noise = 1e-12 * abs(asked).max()
        alike = ((x, row) for x, row in self._rows if x.shape == asked.shape)
        return next((row for x, row in alike if abs(x - asked).max() <= noise), None)


def steepness(limits: Limits) -> Number:
    """About how long an answer is, at a distance of 1 from a minimizer."""
    given = (limits.lipschitz, limits.most) if isinstance(limits, FunctionLimits) else ()
    return next((x for x in given if x is not None), 1)


def _off_diagonal(matrix: Array) -> Array:
    return np.asarray(matrix[~np.eye(len(matrix), dtype=bool)])


class OpenFunction(Function):
    def __init__(self, limits: FunctionLimits, dimension: int, answers: Answers) -> None:
        self.limits, self.dimension, self._answers = limits, dimension, answers
        self.rows: list[tuple[Array, Array, Number]] = []
        self.uses_minimizer = False
        self._memory, self._calls = _Memory(), 0
        if limits.has_minimizer:
            point, value = answers(Call(0))
            self._add(point, 0 * point, value)

    def _add(self, point: Array, gradient: Array, value: Number) -> int:
        self._memory.add(point, len(self.rows))
        self.rows.append((point, gradient, value))
        return len(self.rows) - 1

    def at(self, x: Array) -> tuple[Number, Array]:
        self._calls += 1
        if (row := self._memory.find(x)) is None:
            row = self._add(x, *self._answers(Call(self._calls, x)))
        return self.rows[row][2], self.rows[row][1]

    def proximal(self, x: Array, step: Number) -> Array:
        self._calls += 1
        if (row := self._memory.find(question := np.append(x, step))) is None:
            gradient, value = self._answers(Call(self._calls, x, step))
            row = self._add(x - step * gradient, gradient, value)
            self._memory.add(question, row)
        return self.rows[row][0]

    def lowest(self) -> tuple[Array, Number]:
        self.uses_minimizer = True
        return self.rows[0][0], self.rows[0][2]

    def table(self) -> Table:
        return Table(*map(np.array, zip(*self.rows, strict=True)))

    def shortfalls(self, room: Number) -> Array:
        """All at most 0 if the table is that of a class which is smaller by the share `room`."""
        limits, table = self.limits, self.table()
        is_soft = not (limits.has_kinks or limits.is_quadratic)
        span = limits.most - limits.least if is_soft else steepness(limits)
        rise = 0 if limits.is_quadratic else room * minimum(abs(limits.least), span)
        smaller = replace(limits, least=limits.least + rise)
        found = _off_diagonal(smaller.shortfalls(table, room / span))
        if limits.lipschitz is None:
            return found
        return np.append(found, squares(table.gradients) - (1 - room) * limits.lipschitz**2)


class OpenSet(Set):
    uses_minimizer = False

    def __init__(self, limits: SetLimits, dimension: int, answers: Answers) -> None:
        self.limits, self.dimension, self._answers = limits, dimension, answers
        #: Each projection, with the point that was projected.
        self.rows: list[tuple[Array, Array]] = []
        self._memory, self._calls = _Memory(), 0

    def nearest(self, x: Array) -> Array:
        self._calls += 1
        if (row := self._memory.find(x)) is None:
            row, (point, _) = len(self.rows), self._answers(Call(self._calls, x))
            self.rows.append((point, x))
            self._memory.add(x, row)
            self._memory.add(point, row)
        return self.rows[row][0]

    def table(self) -> tuple[Array]:
        return (np.array([point for point, _ in self.rows]),)

    def shortfalls(self, room: Number) -> Array:
        """All at most 0 if the answers are projections onto their own hull, and that is small."""
        points, asked = map(np.array, zip(*self.rows, strict=True))
        reaches = inner_products(asked - points, points)
        found = _off_diagonal(reaches - reaches.diagonal()[:, None])
        if self.limits.diameter is None:
            return found
        distances = self.limits.squared_distances(points)[np.triu_indices(len(points), 1)]
        return np.append(found, distances - (1 - room) * self.limits.diameter**2)


OpenMember = OpenFunction | OpenSet


def open_member(limits: Limits, dimension: int, answers: Answers) -> OpenMember:
    if isinstance(limits, FunctionLimits):
        return OpenFunction(limits, dimension, answers)
    return OpenSet(limits, dimension, answers)
