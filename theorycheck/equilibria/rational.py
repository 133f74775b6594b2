"""Equilibria of one game by pivoting without rounding, on object arrays of exact numbers.

This is slow, but it ends with an exact answer however degenerate the game is.
"""

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.equilibria.deviations import deviation_gains


def regrets(payoffs: Array) -> Array:
    """What each player loses against its best reply, scaled to [0, 1]. Equilibria are unchanged."""
    scaled = []
    for player, payoff in enumerate(payoffs):
        regret = payoff.max(axis=player, keepdims=True) - payoff
        largest = regret.max()
        scaled.append(regret / largest if largest > 0 else regret)
    return np.stack(scaled)


def pure_nash(payoffs: Array) -> Array | None:
    """The first pure equilibrium, as a joint distribution, if there is one."""
    stable = np.flatnonzero((regrets(payoffs) == 0).all(axis=0))
    if not len(stable):
        return None
    joint = payoffs[0] * 0
    joint.flat[stable[0]] += 1
    return np.asarray(joint)


def bimatrix_nash(payoffs: Array) -> Array:
    """(2, A1, A2) -> (A1, A2), by the complementarity problem of `kernels.lemke_nash`."""
    row_cost, column_cost = regrets(payoffs) / 2
    rows, columns = row_cost.shape
    matrix = np.full((rows + columns, rows + columns), row_cost[0, 0] * 0 + 1)
    matrix[:rows, rows:] = row_cost
    matrix[rows:, :rows] = column_cost.T
    weights = _lemke(matrix, -matrix.diagonal())
    joint = np.outer(weights[:rows], weights[rows:])
    return np.asarray(joint / joint.sum())


def correlated(payoffs: Array, concept: str) -> Array:
    """The (coarse) correlated equilibrium of greatest total payoff: (A1, ..., An)."""
    welfare = payoffs.sum(axis=0).ravel()
    joint, _ = best_distribution(welfare - welfare.min() + 1, deviation_gains(payoffs, concept))
    return joint.reshape(payoffs.shape[1:])


def best_distribution(welfare: Array, gains: Array) -> tuple[Array, Array]:
    """Maximise welfare . x subject to gains x <= 0 and sum(x) <= 1: x, and those limits' prices.

    With a positive welfare the optimum has sum(x) = 1, if any x does. The optimality conditions
    are a complementarity problem.
    """
    zero = welfare[0] * 0
    limits = np.vstack([gains, welfare * 0 + 1])
    rows, profiles = limits.shape
    matrix = np.full((profiles + rows, profiles + rows), zero)
    matrix[:profiles, profiles:] = limits.T
    matrix[profiles:, :profiles] = -limits
    offset = np.concatenate([-welfare, np.full(rows - 1, zero), [zero + 1]])
    solution = _lemke(matrix, offset)
    return solution[:profiles], solution[profiles:]


def _lemke(matrix: Array, offset: Array) -> Array:
    """A z >= 0 with w = matrix z + offset >= 0 and z . w = 0. Some offset must be negative."""
    size = len(offset)
    zero = offset[0] * 0
    artificial = 2 * size
    identity = np.eye(size, dtype=int).astype(object) + zero
    # The columns are w, z, the artificial variable, and the right-hand side.
    tableau = np.column_stack([identity, -matrix, np.full(size, zero - 1), offset])
    basis = list(range(size))
    entering, row = artificial, int(np.flatnonzero(offset == offset.min())[-1])
    while True:
        tableau[row] = tableau[row] / tableau[row, entering]
        for other in np.flatnonzero(tableau[:, entering] != 0):
            if other != row:
                tableau[other] -= tableau[row] * tableau[other, entering]
        leaving, basis[row] = basis[row], entering
        if leaving == artificial:
            break
        entering = (leaving + size) % artificial
        row = _leaving_row(tableau, entering)
    solution = np.full(artificial, zero)
    solution[basis] = tableau[:, -1]
    return solution[size:]


def _leaving_row(tableau: Array, entering: int) -> int:
    """The lexicographic ratio test, which cannot cycle."""
    rows = np.flatnonzero(tableau[:, entering] > 0)
    for column in (-1, *range(len(tableau))):
        ratios = tableau[rows, column] / tableau[rows, entering]
        rows = rows[ratios == ratios.min()]
        if len(rows) == 1:
            break
    return int(rows[0])
