"""Linear programs by the simplex method, on object arrays of fractions or of exact numbers."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Solution(NamedTuple):
    status: Literal["optimal", "infeasible", "unbounded"]
    #: (n,): an optimal vertex.
    point: NDArray[Any]
    #: (m,): y >= 0 with y A >= c and y b the optimum. If infeasible, y A >= 0 and y b < 0.
    multipliers: NDArray[Any]


class _Tableau:
    """Each row gives a basic variable, or an objective, as its last entry less `row @ others`."""

    def __init__(self, table: NDArray[Any], constraints: int) -> None:
        self.table, columns = table, table.shape[1] - 1
        self.others = list(range(columns))
        self.basic = list(range(columns, columns + constraints))

    def pivot(self, row: int, column: int) -> None:
        table, scale = self.table, self.table[row, column]
        factors, line = table[:, column].copy(), table[row] / scale
        table -= np.outer(factors, line)
        table[row], table[:, column] = line, -factors / scale
        table[row, column] = 1 / scale
        self.basic[row], self.others[column] = self.others[column], self.basic[row]

    def climb(self, objective: int, first: int) -> bool:
        """Whether the objective is bounded. Bland's rule, on the variables from `first` on."""
        table = self.table
        while rising := [
            j for j, name in enumerate(self.others) if name >= first and table[objective, j] < 0
        ]:
            column = min(rising, key=self.others.__getitem__)
            limits = [
                (table[i, -1] / table[i, column], name, i)
                for i, name in enumerate(self.basic)
                if table[i, column] > 0
            ]
            if not limits:
                return False
            self.pivot(min(limits)[-1], column)
        return True

    def read(self, objective: int, zero: Any) -> tuple[NDArray[Any], NDArray[Any]]:
        """The vertex, and the multipliers of this objective."""
        columns = len(self.others)
        values, prices = np.full((2, columns + len(self.basic)), zero, dtype=object)
        values[self.basic] = self.table[: len(self.basic), -1]
        prices[self.others] = self.table[objective, :-1]
        return values[1:columns], prices[columns:]


def maximise(c: NDArray[Any], A: NDArray[Any], b: NDArray[Any]) -> Solution:
    """The largest c x with A x <= b and x >= 0, for A of shape (m, n) and n >= 1."""
    zero, m = c[0] * 0, len(b)
    # Variable 0 loosens every constraint. The last row drives it to 0, to find a first vertex.
    table = np.full((m + 2, len(c) + 2), zero, dtype=object)
    table[:m, 0], table[:m, 1:-1], table[:m, -1] = zero - 1, A, b
    table[m, 1:-1], table[m + 1, 0] = -c, zero + 1
    tableau = _Tableau(table, m)
    if m and min(b) < 0:
        tableau.pivot(min(range(m), key=b.__getitem__), 0)
        tableau.climb(m + 1, first=0)
        # Variable 0 wins every tie to leave the basis, so it stays only if it is above 0.
        if 0 in tableau.basic:
            return Solution("infeasible", *tableau.read(m + 1, zero))
    status: Literal["optimal", "unbounded"] = "optimal" if tableau.climb(m, 1) else "unbounded"
    return Solution(status, *tableau.read(m, zero))
